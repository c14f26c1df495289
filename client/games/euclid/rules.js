/** @import { Rules } from '../interface.js' */
import { t } from '../../locales/catalogue.js';
import { list, number } from '../../locales/format.js';

/** @typedef {{ kind: 'euclid', piles: [number, number] }} PilesGame */
/** @typedef {{ piles: [number, number] }} Piles */
/** @typedef {{ multiple: number }} Take */

/**
 * Which pile is taken from, and how many times the other fits in it. Piles stay below 2^53, and
 * the remainder is removed before dividing, so all of this is exact.
 * @param {Piles} position
 */
export function divide({ piles: [first, second] }) {
  const [larger, smaller] = first >= second ? [first, second] : [second, first];
  const remainder = smaller === 0 ? larger : larger % smaller;
  const most = smaller === 0 ? 0 : (larger - remainder) / smaller;
  return { from: first >= second ? 0 : 1, larger, smaller, most, remainder };
}

/**
 * A move as a sum in three parts: "25", "− 2 × 7" and "= 11".
 * @param {Piles} position
 * @param {Take} move
 */
export function sum(position, { multiple }) {
  const { larger, smaller } = divide(position);
  return [
    number(larger),
    `− ${number(multiple)} × ${number(smaller)}`,
    `= ${number(larger - multiple * smaller)}`,
  ];
}

/**
 * @param {PilesGame} game
 * @returns {Rules}
 */
export function rules({ piles }) {
  return {
    start: { piles },
    sizes: piles,
    isOver: (/** @type {Piles} */ position) => position.piles.includes(0),
    isLegal: (/** @type {Piles} */ position, /** @type {Take} */ { multiple }) =>
      Number.isInteger(multiple) && multiple >= 1 && multiple <= divide(position).most,
    onlyMove: (/** @type {Piles} */ position) =>
      divide(position).most === 1 ? { multiple: 1 } : null,
    play(/** @type {Piles} */ position, /** @type {Take} */ { multiple }) {
      const { from, larger, smaller } = divide(position);
      const left = larger - multiple * smaller;
      return { piles: from === 0 ? [left, smaller] : [smaller, left] };
    },
    toNumber: (/** @type {Take} */ { multiple }) => multiple,
    toMove: (multiple) => ({ multiple }),
    notation: (/** @type {Piles} */ position, /** @type {Take} */ move) =>
      sum(position, move).join(' '),
    describeStart: () => list(piles.map(number)),
    describeMove(/** @type {Piles} */ position, /** @type {Take} */ { multiple: count }) {
      const { larger, smaller } = divide(position);
      const left = larger - count * smaller;
      return {
        chosen: () => t('euclid.move.chosen', { count, smaller, larger, left }),
        yours: () => t('euclid.move.yours', { count, smaller, larger, left }),
        by: (name) => t('euclid.move.by', { name, count, smaller, larger, left }),
        numbered: (ply) => t('euclid.move.numbered', { ply, count, smaller, larger, left }),
      };
    },
    describe: (/** @type {Piles} */ { piles }) => t('euclid.position', { piles }),
  };
}
