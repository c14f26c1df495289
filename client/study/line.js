// A line is a start and some moves. It is how every study page names a position, also in a link.

/** @import { Game, Move, Seat } from '../protocol.js' */
/** @import { KindName, Step } from '../games/rules.js' */
/** @import { Page } from '../router.js' */
import { KIND_NAMES, KINDS, replay, rulesOf } from '../games/rules.js';
import { parseWhole } from '../ui/words.js';

/** @typedef {{ game: Game, moves: Move[] }} Line */

/** The most that a match, and so an analysis, can have. */
export const MOST_MOVES = 2000;

/** @param {Move} move */
export function numberOf(move) {
  return 'start' in move ? move.start : move.multiple;
}

/**
 * @param {KindName} kind
 * @param {number} number
 * @returns {Move}
 */
export function moveOf(kind, number) {
  return kind === 'euclid' ? { multiple: number } : { start: number };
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
export function endOf({ game, moves }) {
  return /** @type {Step} */ (replay(game, moves).at(-1));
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

/** @param {number} seat */
export function seatName(seat) {
  return seat === 0 ? 'First player' : 'Second player';
}

/**
 * Such as `/analysis/euclid/25-7?moves=2.1`.
 * @param {string} base
 * @param {Line} line
 * @param {Record<string, string>} [extra] More of the query.
 */
export function pathOf(base, { game, moves }, extra = {}) {
  const sizes = game.kind === 'euclid' ? game.piles : [game.beads, game.paint];
  const played = moves.length > 0 && { moves: moves.map(numberOf).join('.') };
  const query = String(new URLSearchParams({ ...played, ...extra }));
  return `${base}/${game.kind}/${sizes.join('-')}${query && `?${query}`}`;
}

/** @param {Page} page */
export function readKind({ params }) {
  return KIND_NAMES.find((name) => name === params.kind);
}

/**
 * The line in an address that `pathOf` wrote, or what is wrong with it.
 * @param {Page} page
 * @returns {Line | string}
 */
export function readLine(page) {
  const kind = readKind(page);
  if (!kind) return 'It names no game that is played here.';
  const sizes = /^(\d+)-(\d+)$/.exec(page.params.sizes ?? '');
  if (!sizes) return 'A start is two whole numbers, such as 25-7.';
  const game = KINDS[kind].fromSizes(sizes.slice(1).map(Number));
  if (typeof game === 'string') return game;
  const texts = page.query.get('moves')?.split('.').filter(Boolean) ?? [];
  if (texts.length > MOST_MOVES) return 'It has more moves than a match can have.';
  const moves = texts.map((text) => moveOf(kind, parseWhole(text) ?? -1));
  const rules = rulesOf(game);
  let position = rules.start;
  for (const [ply, move] of moves.entries()) {
    if (!rules.isLegal(position, move)) return `Its move ${ply + 1} cannot be played.`;
    position = rules.play(position, move, ply % 2);
  }
  return { game, moves };
}
