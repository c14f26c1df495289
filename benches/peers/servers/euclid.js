// Euclid's rules, for the peers and the driver.

/** @typedef {[number, number]} Piles */

/** @param {Piles} piles */
export const isOver = ([a, b]) => a === 0 || b === 0;

/**
 * The piles after a move, in the same order, or null if it is illegal.
 * @param {Piles} piles
 * @param {number} multiple
 * @returns {Piles | null}
 */
export function take([a, b], multiple) {
  if (!Number.isInteger(multiple) || multiple < 1 || isOver([a, b])) return null;
  /** @type {Piles} */
  const next = a >= b ? [a - multiple * b, b] : [a, b - multiple * a];
  return next[0] < 0 || next[1] < 0 ? null : next;
}

/**
 * The fields of all the requests that the driver makes.
 * @typedef {object} Request
 * @property {'hello' | 'create' | 'join' | 'watch' | 'move'} type
 * @property {string} name
 * @property {{ piles: Piles }} game
 * @property {string} match
 * @property {number} ply
 * @property {{ multiple: number }} move
 */
