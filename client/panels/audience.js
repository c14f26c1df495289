// What the solver tells an audience. Between programs it speaks at once. People may be in the room,
// so of their play it says nothing until the end.

/** @import { Kind, MatchView, Mistake, ReviewedMove } from '../protocol.js' */
/** @import { Line, Scene } from '../games/interface.js' */
import { GAMES } from '../games/index.js';
import { endOf, moverOf } from '../games/line.js';
import { sentenceGap, t } from '../locales/catalogue.js';
import { isSecret } from '../state/duels.js';
import { h } from '../ui/dom.js';
import { nameAt } from './players.js';

/** @param {MatchView} match */
export const isBetweenPrograms = ({ seats }) => seats.every((own) => own?.bot || own?.engine);

/** @param {MatchView} match */
export function mayBeJudged(match) {
  if (isSecret(match) || match.seats.includes(null)) return false;
  return Boolean(match.result) || isBetweenPrograms(match);
}

/**
 * Such as "Took the most, where one fewer wins."
 * @param {Kind} kind
 * @param {Mistake | undefined} mistake
 */
export const mistakeWords = (kind, mistake) => mistake && GAMES[kind].reasons.mistakes[mistake]?.();

/**
 * The last move so far that gave the win away, with its number.
 * @param {MatchView} match
 * @param {ReviewedMove[]} review
 */
export function lastSlip({ opening, ply }, review) {
  const isSlip = (/** @type {ReviewedMove} */ { verdict }) => verdict === 'gave_it_away';
  const index = review.slice(0, ply).findLastIndex(isSlip);
  const move = review[index];
  return move && index >= opening ? { ...move, ply: index + 1 } : null;
}

/**
 * @param {MatchView} match
 * @param {NonNullable<ReturnType<typeof lastSlip>>} slip
 */
export function slipWords(match, { seat, ply, mistake }) {
  const name = nameAt(match, seat);
  const how = h('span.how', null, mistakeWords(match.game.kind, mistake));
  return [t('audience.slip', { name, ply }), sentenceGap(), how];
}

/**
 * The position before a slip, with the slip in gold and crossed, and a move that wins ticked.
 * @param {Line} before
 * @param {Pick<ReviewedMove, 'move' | 'best'>} slip
 * @returns {Scene}
 */
export function slipScene(before, { move, best }) {
  return {
    game: before.game,
    position: endOf(before).position,
    turn: moverOf(before),
    preview: move,
    marks: [{ move, wins: false }, ...(best ? [{ move: best, wins: true }] : [])],
  };
}
