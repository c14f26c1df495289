/** @import { Rules } from '../interface.js' */
import { t } from '../../locales/catalogue.js';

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
 * The lengths of the pieces that a move leaves of its row.
 * @param {RingGame} game
 * @param {string} ring
 * @param {number} start
 */
export function piecesLeft({ beads, paint }, ring, start) {
  const row = rowAt(ring, start) ?? { start, length: paint };
  const before = row.length === beads ? 0 : (start - row.start + beads) % beads;
  return [before, row.length - paint - before].filter((length) => length > 0);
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
    onlyMove(/** @type {Ring} */ { ring }) {
      const [start, other] = legalStarts(game, ring);
      return start !== undefined && other === undefined ? { start } : null;
    },
    play(/** @type {Ring} */ { ring }, /** @type {Paint} */ { start }, seat) {
      const next = [...ring];
      for (let offset = 0; offset < paint; offset++) next[(start + offset) % beads] = String(seat);
      return { ring: next.join('') };
    },
    toNumber: (/** @type {Paint} */ { start }) => start,
    toMove: (start) => ({ start }),
    notation: (_, /** @type {Paint} */ { start }) =>
      paint === 1 ? `${start}` : `${start}–${end(start)}`,
    describeStart: () => t('paint_chain.start', { count: beads, paint }),
    describeMove(/** @type {Ring} */ { ring }, /** @type {Paint} */ { start }) {
      const [count, first, last] = [paint, start, end(start)];
      const pieces = piecesLeft(game, ring, start);
      if (pieces.length === 0) {
        return {
          chosen: () => t('paint_chain.fill.chosen', { count, first, last }),
          yours: () => t('paint_chain.fill.yours', { count, first, last }),
          by: (name) => t('paint_chain.fill.by', { name, count, first, last }),
          numbered: (ply) => t('paint_chain.fill.numbered', { ply, count, first, last }),
        };
      }
      return {
        chosen: () => t('paint_chain.move.chosen', { count, first, last, pieces }),
        yours: () => t('paint_chain.move.yours', { count, first, last, pieces }),
        by: (name) => t('paint_chain.move.by', { name, count, first, last, pieces }),
        numbered: (ply) => t('paint_chain.move.numbered', { ply, count, first, last, pieces }),
      };
    },
    describe(/** @type {Ring} */ { ring }) {
      const rows = rowsOf(ring).filter((row) => row.length >= paint);
      const count = rows.length;
      if (rows[0]?.length === beads) return t('paint_chain.position.ring', { count: beads });
      if (count === 0) return t('paint_chain.position.over');
      if (count > MOST_ROWS_SPOKEN) return t('paint_chain.position.many', { count });
      return t('paint_chain.position.rows', {
        rows: rows.map(({ length, start }) => t('paint_chain.position.row', { length, start })),
      });
    },
  };
}
