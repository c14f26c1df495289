/** @import { RingReasons } from '../../protocol.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { Scene } from '../interface.js' */
/** @import { Paint, Ring, RingGame, Row } from './rules.js' */
import { h } from '../../ui/dom.js';
import { mark } from '../../ui/icons.js';
import { rowAt, rowsOf, runsOf, UNPAINTED } from './rules.js';

/** Closer than this many pixels, beads cannot be told apart and rows are drawn as arcs. */
const LEAST_SPACING = 11;
const LEAST_PICTURED_SPACING = 7;
const LEAST_SECTOR = 6;
/** The radius of the smallest bead that has room for its number. */
const LEAST_NUMBERED = 8.5;
const MAGNIFIED_BEADS = 13;
/** A narrower ring has no room inside for both its rows' labels and its caption. */
const CAPTIONED_FROM = 480;

/** @typedef {ReturnType<typeof ringGeometry>} Geometry */

/**
 * @param {number} beads
 * @param {number} width
 * @param {boolean} isPicture
 */
export function ringGeometry(beads, width, isPicture) {
  const centre = width / 2;
  const margin = Math.max(isPicture ? 30 : Math.min(30, width / 12), width / 16);
  const radius = centre - margin;
  const spacing = (2 * Math.PI * radius) / beads;
  const hasBeads = spacing >= (isPicture ? LEAST_PICTURED_SPACING : LEAST_SPACING);
  /** Half the width of the band that the beads lie in. */
  const size = hasBeads ? Math.min(spacing * 0.43, margin * 0.56) : margin * 0.42;

  /**
   * Bead 0 is at the top and numbers rise clockwise.
   * @param {number} bead
   * @param {number} [distance]
   */
  const at = (bead, distance = radius) => {
    const angle = (2 * Math.PI * bead) / beads;
    return { x: centre + distance * Math.sin(angle), y: centre - distance * Math.cos(angle) };
  };
  /**
   * Path commands that reach `from` and sweep to `to`, in two halves so that a full turn works.
   * @param {number} from
   * @param {number} to
   * @param {number} [distance]
   */
  const sweep = (from, to, distance = radius) =>
    [from, (from + to) / 2, to]
      .map((bead) => at(bead, distance))
      .map(({ x, y }) => `${x.toFixed(2)} ${y.toFixed(2)}`)
      .join(`A${distance} ${distance} 0 0 ${to > from ? 1 : 0} `);

  const holdsCaption = width >= CAPTIONED_FROM;
  return { beads, centre, radius, spacing, hasBeads, size, isPicture, holdsCaption, at, sweep };
}

/** @param {number} spacing */
const markRadius = (spacing) => Math.max(3, Math.min(10, spacing * 0.35));

/**
 * @param {Scene} scene
 * @param {Geometry} geometry
 * @param {number | null} preview
 */
export function drawRing(scene, geometry, preview) {
  const { beads, paint } = /** @type {RingGame} */ (scene.game);
  const { ring } = /** @type {Ring} */ (scene.position);
  const { centre, radius, size, hasBeads, isPicture } = geometry;
  const last = scene.last ? /** @type {Paint} */ (scene.last.move).start : null;
  const rows = rowsOf(ring);
  const isMagnified = preview !== null && !hasBeads && !isPicture;
  const stroke = hasBeads ? capsule : sector;
  /** @param {number | null} start */
  const covers = (start) => (/** @type {number} */ bead) =>
    start !== null && (bead - start + beads) % beads < paint;
  const [isChosen, isLast] = [covers(preview), covers(last)];

  /** @type {(start: number, length: number, seat: string, isNewest?: boolean) => Child} */
  const painted = (start, length, seat, isNewest = false) =>
    h(
      'g.move',
      {
        key: start,
        class: { [`seat-${seat}`]: true, last: isNewest, pending: isNewest && scene.pending },
      },
      stroke(geometry, start, length, seat),
    );
  // Moves too thin to tell apart are drawn a stretch at a time.
  const areThin = !hasBeads && paint * geometry.spacing < LEAST_SECTOR;
  const earlier = runsOf(ring.replace(/./g, (bead, index) => (isLast(index) ? UNPAINTED : bead)))
    .filter(({ bead }) => bead !== UNPAINTED)
    .flatMap(({ start, length, bead }) =>
      areThin
        ? [painted(start, length, bead)]
        : Array.from({ length: length / paint }, (_, index) =>
            painted((start + index * paint) % beads, paint, bead),
          ),
    );

  return [
    h('circle.groove', { cx: centre, cy: centre, r: radius, 'stroke-width': 2 * size + 12 }),
    h('circle.thread', { cx: centre, cy: centre, r: radius }),
    preview !== null &&
      hasBeads &&
      h('path.outline', { d: pathOver(geometry, preview, paint), 'stroke-width': 2 * size + 7 }),
    h(
      'g',
      null,
      rows.map((row) => {
        const isDead = row.length < paint;
        return hasBeads ? beadsOf(geometry, row, isDead, isChosen) : arcOf(geometry, row, isDead);
      }),
    ),
    h(
      'g',
      { class: { thin: areThin } },
      earlier,
      last !== null && painted(last, paint, ring.charAt(last), true),
    ),
    preview !== null &&
      !hasBeads &&
      h('g.move.preview', null, sector(geometry, preview, paint, String(scene.turn ?? 0))),
    namedRows(scene).map(({ start, length }) =>
      h('path.pointed', {
        d: `M${geometry.sweep(start - 0.4, start + length - 0.6, radius + size + 7)}`,
      }),
    ),
    (scene.marks ?? []).map(({ move, ...verdict }) => {
      const middle = /** @type {Paint} */ (move).start + (paint - 1) / 2;
      const reach = markRadius(geometry.spacing);
      return mark(verdict, geometry.at(middle, radius - size - 8 - reach), reach);
    }),
    (!isPicture || scene.isLabelled) &&
      rows
        .filter(({ length }) => length >= paint && length < beads)
        .map((row) =>
          rowLabel(scene, geometry, row, isPicture ? null : hubOf(geometry, isMagnified)),
        ),
    isMagnified && magnifier(scene, geometry, preview),
    beadNumbers(scene, geometry, rows),
  ];
}

/**
 * The solver names a move by its first bead, so while it speaks the beads have numbers. Where they
 * are too small for that, the one that it names has.
 * @param {Scene} scene
 * @param {Geometry} geometry
 * @param {Row[]} rows
 */
function beadNumbers(
  { game, about, marks, preview, isLabelled },
  { at, beads, size, hasBeads, isPicture },
  rows,
) {
  if (!about && !isLabelled && (isPicture || !preview)) return null;
  const { paint } = /** @type {RingGame} */ (game);
  const fit = hasBeads && (!isPicture || isLabelled) && size >= LEAST_NUMBERED;
  const numbered = rows
    .filter(({ length }) => fit && length >= paint)
    .flatMap(({ start, length }) => Array.from({ length }, (_, index) => (start + index) % beads));
  const shown = /** @type {Paint | undefined} */ (marks?.find(({ wins }) => wins)?.move ?? preview);
  const previewed = /** @type {Paint | null} */ (preview)?.start;
  const named = about?.args.start ?? shown?.start;
  const tag = (/** @type {number} */ bead) => {
    const { x, y } = at(bead);
    return [
      h('circle', {
        class: { chosen: bead === previewed },
        cx: x,
        cy: y,
        r: Math.max(size, bead > 99 ? 13 : 10),
      }),
      h('text', { x, y, 'font-size': 12 }, bead),
    ];
  };
  return h(
    'g.bead-numbers',
    null,
    numbered.map((bead) => h('text', { ...at(bead), 'font-size': Math.min(15, size) }, bead)),
    typeof named === 'number' && !numbered.includes(named) && tag(named),
  );
}

/**
 * A sentence that names a move is about its row, and any other about all that can be painted.
 * @param {Scene} scene
 */
function namedRows({ about, game, position }) {
  if (!about) return [];
  const { beads, paint } = /** @type {RingGame} */ (game);
  const { ring } = /** @type {Ring} */ (position);
  const { start } = about.args;
  const rows = typeof start === 'number' ? [rowAt(ring, start) ?? []].flat() : rowsOf(ring);
  return rows.filter(({ length }) => length >= paint && length < beads);
}

/**
 * @param {Geometry} geometry
 * @param {Row} row
 * @param {boolean} isDead
 * @param {(bead: number) => boolean} isChosen
 */
function beadsOf({ at, size, beads }, { start, length }, isDead, isChosen) {
  return Array.from({ length }, (_, offset) => {
    const { x, y } = at(start + offset);
    return h(
      'g.bead',
      {
        key: (start + offset) % beads,
        class: { dead: isDead, chosen: isChosen(start + offset) },
        style: { translate: `${x.toFixed(2)}px ${y.toFixed(2)}px` },
      },
      h('circle.shade', { r: size * 0.92 }),
      h('circle.face', { r: size * 0.8, cx: -size * 0.05, cy: -size * 0.1 }),
    );
  });
}

/**
 * @param {Geometry} geometry
 * @param {Row} row
 * @param {boolean} isDead
 */
function arcOf({ sweep, size }, { start, length }, isDead) {
  return h('path.arc', {
    class: { dead: isDead },
    d: `M${sweep(start - 0.5, start + length - 0.5)}`,
    'stroke-width': isDead ? 3 : size,
  });
}

/**
 * The line through a move's beads. It is never of no length, which would not be drawn.
 * @param {Geometry} geometry
 * @param {number} start
 * @param {number} paint
 */
function pathOver({ sweep }, start, paint) {
  return `M${sweep(start, start + paint - 0.99)}`;
}

/**
 * A move over beads: solid for seat 0, and hollowed by its core for seat 1.
 * @param {Geometry} geometry
 * @param {number} start
 * @param {number} paint
 */
function capsule(geometry, start, paint) {
  const { size, at } = geometry;
  const d = pathOver(geometry, start, paint);
  const wall = Math.max(2, size * 0.27);
  return [
    h('path.halo', { d, 'stroke-width': 2 * size + 10 }),
    h('path.moat', { d, 'stroke-width': 2 * size + 6 }),
    h('path.body', { d, 'stroke-width': 2 * size, pathLength: 1 }),
    h('path.core', { d, 'stroke-width': 2 * (size - wall), pathLength: 1 }),
    Array.from({ length: paint }, (_, offset) => {
      const { x, y } = at(start + offset);
      return h('circle.pip', { cx: x, cy: y, r: size * 0.2 });
    }),
  ];
}

/**
 * A move over arcs. It may be too thin to look hollow, so the seats also lean opposite ways.
 * @param {Geometry} geometry
 * @param {number} start
 * @param {number} paint
 * @param {string} seat
 */
function sector({ sweep, size, radius, at }, start, paint, seat) {
  const [from, to] = [start - 0.5, start + paint - 0.5];
  const middle = radius + (seat === '0' ? size : -size) * 0.4;
  const [outer, inner] = [middle + size * 0.75, middle - size * 0.75];
  const { x, y } = at(start + (paint - 1) / 2, radius + size + Math.min(11, size));
  return [
    h('path.sector', { d: `M${sweep(from, to, outer)}L${sweep(to, from, inner)}Z` }),
    h('circle.pointer', { cx: x, cy: y, r: 4 }),
  ];
}

/**
 * How far the caption and the magnifier reach from the centre.
 * @param {Geometry} geometry
 * @param {boolean} isMagnified
 */
function hubOf({ centre, holdsCaption }, isMagnified) {
  if (isMagnified) return { across: centre / 2, down: centre * (holdsCaption ? 0.34 : 0.1) };
  return holdsCaption ? { across: centre * 0.44, down: centre * 0.24 } : null;
}

/**
 * A bracket along a row with its length, and any value, where there is room for one.
 * @param {Scene} scene
 * @param {Geometry} geometry
 * @param {Row} row
 * @param {ReturnType<typeof hubOf>} hub
 */
function rowLabel(scene, { at, sweep, centre, radius, size, spacing, beads }, row, hub) {
  const values = /** @type {RingReasons | undefined} */ (scene.reasons)?.rows;
  const value = values && (values.find(({ length }) => length === row.length)?.value ?? 0);
  const text = values ? `${row.length} (${value})` : String(row.length);
  const distance = radius - size - (scene.marks?.length ? 22 + 2 * markRadius(spacing) : 22);
  const perBead = (spacing * distance) / radius;
  const clearance = (5.5 * text.length + 8) / perBead;
  if (row.length < (values ? 1 : 1.5) * clearance) return null;
  const [from, to] = [row.start - 0.2, row.start + row.length - 0.8];
  const middle = (from + to) / 2;
  // At the ring's sides, a long label would reach into the beads.
  const overhang =
    4 * Math.max(0, text.length - 2) * Math.abs(Math.sin((2 * Math.PI * middle) / beads));
  const { x, y } = at(middle, distance - overhang);
  const isCovered =
    hub &&
    Math.abs(x - centre) < hub.across + 4.5 * text.length &&
    Math.abs(y - centre) < hub.down + 10;
  if (isCovered) return null;
  const halves = [
    sweep(from, middle - clearance, distance),
    sweep(middle + clearance, to, distance),
  ];
  return h(
    'g.row-label',
    null,
    middle - clearance > from && h('path', { d: `M${halves.join('M')}` }),
    h('text', { x, y }, text),
  );
}

/**
 * The beads around a move's start, for rings too fine to show them.
 * @param {Scene} scene
 * @param {Geometry} geometry
 * @param {number} start
 */
function magnifier(scene, { centre, holdsCaption }, start) {
  const { beads, paint } = /** @type {RingGame} */ (scene.game);
  const { ring } = /** @type {Ring} */ (scene.position);
  const top = centre * (holdsCaption ? 0.66 : 0.9);
  const half = (MAGNIFIED_BEADS - 1) / 2;
  return h(
    'g.magnifier',
    { transform: `translate(${centre / 2} ${top}) scale(${centre / (MAGNIFIED_BEADS * 14)})` },
    Array.from({ length: MAGNIFIED_BEADS }, (_, index) => {
      const bead = (start + index - half + beads) % beads;
      const isChosen = (bead - start + beads) % beads < paint;
      const painted = ring[bead] === UNPAINTED ? 'free' : `seat-${ring[bead]}`;
      return h('circle', {
        cx: index * 14 + 7,
        cy: 20,
        r: 5,
        class: isChosen ? 'chosen' : painted,
      });
    }),
    h('path', { d: `M${half * 14 + 2} 3h10l-5 7z` }),
  );
}
