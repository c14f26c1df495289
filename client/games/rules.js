// The list of games, and what the page needs from each: the bare rules and their words. Who wins a
// position is the server's business.

/** @import { Game, Move, Position } from '../protocol.js' */
import { euclid } from './euclid.js';
import { paintChain } from './paint-chain.js';

/**
 * The rules of one start.
 * @typedef {{
 *   start: Position,
 *   size: string,
 *   pastVerb: string,
 *   isOver(position: Position): boolean,
 *   isLegal(position: Position, move: Move): boolean,
 *   play(position: Position, move: Move, seat: number): Position,
 *   notation(position: Position, move: Move): string,
 *   describeMove(position: Position, move: Move): string,
 *   describe(position: Position): string,
 * }} Rules
 */

/**
 * One kind of game. `sizes` are the numbers of a custom start, which `fromSizes` turns into a game
 * or into the reason why they make none.
 * @typedef {{
 *   name: string,
 *   motto: string,
 *   explanation: string,
 *   example: { game: Game, moves: Move[], preview: Move, caption: string },
 *   sizes: { label: string, initial: number }[],
 *   fromSizes(sizes: number[]): Game | string,
 *   rules(game: Game): Rules,
 * }} Kind
 */

/** @typedef {Game['kind']} KindName */

/** @type {Record<KindName, Kind>} */
export const KINDS = { paint_chain: paintChain, euclid };

export const KIND_NAMES = /** @type {KindName[]} */ (Object.keys(KINDS));

/** @param {Game} game */
export function rulesOf(game) {
  return KINDS[game.kind].rules(game);
}

/**
 * A position, with the move that led to it. The start has none.
 * @typedef {{ position: Position, last: LastMove | null }} Step
 * @typedef {{ move: Move, seat: number, before: Position }} LastMove
 */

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
 * Every position of a match: entry n is the one after n moves.
 * @param {Game} game
 * @param {Move[]} moves
 */
export function replay(game, moves) {
  /** @type {Step} */
  let step = { position: rulesOf(game).start, last: null };
  const steps = [step];
  for (const [ply, move] of moves.entries()) {
    step = stepAfter(game, step, move, ply);
    steps.push(step);
  }
  return steps;
}
