// Lines of play, in any game.

/** @import { Game, Move, Seat } from '../protocol.js' */
/** @import { Line, Step } from './interface.js' */
import { rulesOf } from './index.js';

/** The most that a match, and so an analysis, can have. */
export const MOST_MOVES = 2000;
/** How long a forced move is on show before it plays itself. */
export const FORCED_PAUSE_MS = 900;

/**
 * The step that follows `step` when `move` is made as move number `ply`, counted from 0.
 * @param {Game} game
 * @param {Step} step
 * @param {Move} move
 * @param {number} ply
 * @returns {Step}
 */
export function stepAfter(game, { position }, move, ply) {
  const seat = ply % 2;
  return {
    position: rulesOf(game).play(position, move, seat),
    last: { move, seat, before: position },
  };
}

/**
 * Every position of a line: entry n is the one after n moves.
 * @param {Line} line
 * @param {Step[]} [known] Its first steps, which are then not played again.
 */
export function replay({ game, moves }, known = []) {
  let step = known.at(-1) ?? { position: rulesOf(game).start, last: null };
  const steps = [...known.slice(0, -1), step];
  for (const move of moves.slice(steps.length - 1)) {
    step = stepAfter(game, step, move, steps.length - 1);
    steps.push(step);
  }
  return steps;
}

/**
 * The first `ply` moves of a line.
 * @param {Line} line
 * @param {number} ply
 * @returns {Line}
 */
export function upTo({ game, moves }, ply) {
  return { game, moves: moves.slice(0, ply) };
}

/** @param {Line} line */
export function endOf(line) {
  return /** @type {Step} */ (replay(line).at(-1));
}

/**
 * @param {Line} line
 * @returns {Seat}
 */
export function moverOf({ moves }) {
  return moves.length % 2 === 0 ? 0 : 1;
}

/**
 * @param {Seat} seat
 * @returns {Seat}
 */
export function otherSeat(seat) {
  return seat === 0 ? 1 : 0;
}

/**
 * The part of an address which says that a line's first moves were nobody's choice.
 * @param {number} opening
 * @returns {Record<string, string>}
 */
export function openingQuery(opening) {
  return opening > 0 ? { opening: String(opening) } : {};
}

/**
 * Such as `/analysis/euclid/25-7?moves=2.1`.
 * @param {string} base
 * @param {Line} line
 * @param {Record<string, string>} [extra] More of the query.
 */
export function pathOf(base, { game, moves }, extra = {}) {
  const { sizes, toNumber } = rulesOf(game);
  const played = moves.length > 0 && { moves: moves.map(toNumber).join('.') };
  const query = String(new URLSearchParams({ ...played, ...extra }));
  return `${base}/${game.kind}/${sizes.join('-')}${query && `?${query}`}`;
}
