/** @import { Kind, Rules } from './rules.js' */
import { number } from '../ui/words.js';

/** @typedef {{ kind: 'euclid', piles: [number, number] }} PilesGame */
/** @typedef {{ piles: [number, number] }} Piles */
/** @typedef {{ multiple: number }} Take */

const LARGEST_PILE = 1e15;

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
function rules({ piles }) {
  return {
    start: { piles },
    size: `${number(piles[0])} and ${number(piles[1])}`,
    pastVerb: 'took',
    isOver: (/** @type {Piles} */ position) => position.piles.includes(0),
    isLegal: (/** @type {Piles} */ position, /** @type {Take} */ { multiple }) =>
      Number.isInteger(multiple) && multiple >= 1 && multiple <= divide(position).most,
    play(/** @type {Piles} */ position, /** @type {Take} */ { multiple }) {
      const { from, larger, smaller } = divide(position);
      const left = larger - multiple * smaller;
      return { piles: from === 0 ? [left, smaller] : [smaller, left] };
    },
    notation: (/** @type {Piles} */ position, /** @type {Take} */ move) =>
      sum(position, move).join(' '),
    describeMove(/** @type {Piles} */ position, /** @type {Take} */ { multiple }) {
      const { larger, smaller } = divide(position);
      const taken = `${multiple === 1 ? '' : `${number(multiple)} × `}${number(smaller)} from ${number(larger)}`;
      return `${taken}, which leaves ${number(larger - multiple * smaller)}`;
    },
    describe: (/** @type {Piles} */ { piles: [first, second] }) =>
      `Piles of ${number(first)} and ${number(second)}.`,
  };
}

/** @type {Kind} */
export const euclid = {
  name: 'Euclid',
  motto: 'Leave them nothing.',
  explanation:
    'Take turns to subtract the smaller pile from the larger, as many times as you like. ' +
    'Whoever empties a pile wins.',

  example: {
    game: { kind: 'euclid', piles: [25, 7] },
    moves: [],
    preview: { multiple: 2 },
    caption: '25 − 2 × 7 = 11',
  },
  sizes: [
    { label: 'First pile', initial: 45 },
    { label: 'Second pile', initial: 19 },
  ],
  fromSizes([first = 0, second = 0]) {
    const fits = [first, second].every((pile) => pile >= 1 && pile <= LARGEST_PILE);
    if (!fits) return `A pile holds 1 to ${number(LARGEST_PILE)}.`;
    return { kind: 'euclid', piles: [first, second] };
  },
  rules,
};
