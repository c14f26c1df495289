/** @import { Rules } from '../interface.js' */
import { list, number, plural } from '../../locales/format.js';

/** @typedef {{ kind: 'paint_chain', beads: number, paint: number }} RingGame */
/** @typedef {{ ring: string }} Ring */
/** @typedef {{ start: number }} Paint */
/** @typedef {{ start: number, length: number }} Row */

export const UNPAINTED = '.';
const MOST_ROWS_SPOKEN = 12;

/**
 * The ring's stretches of like beads. One may wrap past bead 0.
 * @param {string} ring
 * @returns {(Row & { bead: string })[]}
 */
export function runsOf(ring) {
  const origin = Math.max(
    0,
    [...ring].findIndex((bead, index) => bead !== ring.at(index - 1)),
  );
  const unrolled = ring.slice(origin) + ring.slice(0, origin);
  return [...unrolled.matchAll(/(.)\1*/g)].map(({ 0: run, index }) => ({
    start: (origin + index) % ring.length,
    length: run.length,
    bead: run.charAt(0),
  }));
}

/**
 * The stretches of unpainted beads.
 * @param {string} ring
 * @returns {Row[]}
 */
export function rowsOf(ring) {
  return runsOf(ring).filter(({ bead }) => bead === UNPAINTED);
}

/**
 * Where a move may start, in rising order.
 * @param {RingGame} game
 * @param {string} ring
 */
export function legalStarts({ beads, paint }, ring) {
  return rowsOf(ring)
    .flatMap(({ start, length }) => {
      const count = length === beads ? beads : Math.max(0, length - paint + 1);
      return Array.from({ length: count }, (_, offset) => (start + offset) % beads);
    })
    .sort((a, b) => a - b);
}

/**
 * The row that holds a bead.
 * @param {string} ring
 * @param {number} bead
 */
export function rowAt(ring, bead) {
  return rowsOf(ring).find((row) => (bead - row.start + ring.length) % ring.length < row.length);
}

/**
 * What a move leaves of its row, such as "leaves 6 and 7".
 * @param {RingGame} game
 * @param {string} ring
 * @param {number} start
 */
export function leaves({ beads, paint }, ring, start) {
  const row = rowAt(ring, start) ?? { start, length: paint };
  const before = row.length === beads ? 0 : (start - row.start + beads) % beads;
  const parts = [before, row.length - paint - before].filter((length) => length > 0);
  return parts.length > 0 ? `leaves ${list(parts.map(number))}` : 'fills the row';
}

/**
 * @param {RingGame} game
 * @returns {Rules}
 */
export function rules(game) {
  const { beads, paint } = game;
  /** @param {number} start */
  const end = (start) => (start + paint - 1) % beads;
  return {
    start: { ring: UNPAINTED.repeat(beads) },
    sizes: [beads, paint],
    isOver: (/** @type {Ring} */ { ring }) => rowsOf(ring).every((row) => row.length < paint),
    isLegal: (/** @type {Ring} */ { ring }, /** @type {Paint} */ { start }) =>
      legalStarts(game, ring).includes(start),
    play(/** @type {Ring} */ { ring }, /** @type {Paint} */ { start }, seat) {
      const next = [...ring];
      for (let offset = 0; offset < paint; offset++) next[(start + offset) % beads] = String(seat);
      return { ring: next.join('') };
    },
    toNumber: (/** @type {Paint} */ { start }) => start,
    toMove: (start) => ({ start }),
    notation: (_, /** @type {Paint} */ { start }) =>
      paint === 1 ? `${start}` : `${start}–${end(start)}`,
    describeStart: () => `${plural(beads, 'bead')}, paint ${number(paint)}`,
    describeMove(/** @type {Ring} */ { ring }, /** @type {Paint} */ { start }) {
      const painted = paint === 1 ? `bead ${start}` : `beads ${start} to ${end(start)}`;
      const words = `${painted}, which ${leaves(game, ring, start)}.`;
      return {
        chosen: () => `Paint ${words}`,
        yours: () => `You painted ${words}`,
        by: (name) => `${name} painted ${words}`,
        numbered: (ply) => `Move ${ply} painted ${words}`,
      };
    },
    describe(/** @type {Ring} */ { ring }) {
      const rows = rowsOf(ring).filter((row) => row.length >= paint);
      if (rows[0]?.length === beads) return `A ring of ${plural(beads, 'unpainted bead')}.`;
      if (rows.length === 0) return 'No row is long enough to paint.';
      if (rows.length > MOST_ROWS_SPOKEN) return `${plural(rows.length, 'row')} can be painted.`;
      return `Rows to paint: ${list(rows.map((row) => `${row.length} from bead ${row.start}`))}.`;
    },
  };
}
