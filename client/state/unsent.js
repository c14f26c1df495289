// Moves that the server has yet to confirm. They are kept with the tab, to outlast a reload.

/** @import { Move } from '../protocol.js' */
import { perTab } from '../ui/storage.js';

const KEPT_MOVES = 20;

/** @typedef {{ ply: number, move: Move }} Pending */

/** @returns {Map<string, Pending>} By match. */
export function unsentMoves() {
  try {
    return new Map(JSON.parse(perTab.get('unsent-moves') ?? '[]'));
  } catch {
    return new Map();
  }
}

/** @param {Map<string, Pending>} moves */
function save(moves) {
  perTab.set('unsent-moves', moves.size > 0 ? JSON.stringify([...moves].slice(-KEPT_MOVES)) : null);
}

/**
 * @param {string} match
 * @param {Pending} pending
 */
export function keepUnsent(match, pending) {
  save(unsentMoves().set(match, pending));
}

/**
 * @param {string} match
 * @param {Pending} pending A later move in the same match stays.
 */
export function forgetUnsent(match, { ply }) {
  const moves = unsentMoves();
  if (moves.get(match)?.ply === ply) moves.delete(match);
  save(moves);
}
