// How a duel stands, in words.

/** @import { LegView, MatchView } from '../../protocol.js' */
/** @import { Reading } from './clocks.js' */
import { t } from '../../locales/catalogue.js';
import { decimal } from '../../locales/format.js';
import { chaseOf, isDrawn, mayDraw } from '../../state/duels.js';
import { nameAt } from '../players.js';
import { thoughtMs } from './clocks.js';

/**
 * @param {number} ms
 * @param {number} [places]
 */
export function thinkingTime(ms, places = 1) {
  const unit = 10 ** (3 - places);
  return t('duel.seconds', { seconds: decimal((Math.floor(ms / unit) * unit) / 1000, places) });
}

/**
 * The seat whose player can force a win in a leg.
 * @param {MatchView} match
 * @param {number} leg
 */
export function legOwner({ duel }, leg) {
  if (!duel || duel.favourite === null) return null;
  return leg === duel.leg ? duel.favourite : 1 - duel.favourite;
}

/**
 * The seat that won the other player's leg, and so takes the duel just by winning its own.
 * @param {MatchView} match
 */
export function seatAhead(match) {
  const seat = legOwner(match, 2);
  return match.duel?.legs[0]?.winner === seat ? seat : null;
}

/**
 * What the leg in play is a race against.
 * @param {Reading} followed
 * @param {MatchView} match
 * @param {LegView} duel
 */
export function race(followed, match, duel) {
  const { you } = match;
  const chase = chaseOf(duel);
  if (chase && mayDraw(match)) return timeToBeat(match, duel);
  if (!chase) {
    const seat = legOwner(match, duel.leg);
    if (seat === null) return t('status.watching');
    if (you === null) return t('audience.meant_to_win', { name: nameAt(match, seat) });
    const used = thinkingTime(thoughtMs(followed, seat));
    return seat === you ? t('duel.be_quick', { used }) : t('duel.hold_them_up', { used });
  }
  if (you !== null && seatAhead(match) === you) return t('duel.ahead');
  const usedMs = thoughtMs(followed, chase.seat);
  const [time, used] = [thinkingTime(chase.toBeatMs), thinkingTime(usedMs)];
  const name = nameAt(match, chase.seat);
  if (usedMs > chase.toBeatMs) {
    if (you === null) return t('duel.too_slow', { time, name });
    return chase.seat === you
      ? t('duel.you_are_too_slow', { time })
      : t('duel.they_are_too_slow', { time });
  }
  if (you === null) return t('duel.chase', { time, used, name });
  return chase.seat === you
    ? t('duel.your_chase', { time, used })
    : t('duel.their_chase', { time, used });
}

/**
 * Between the legs: what the second is played for.
 * @param {MatchView} match
 * @param {LegView} duel
 */
export function timeToBeat(match, { legs: [first] }) {
  if (mayDraw(match)) return t('duel.to_draw', { name: nameAt(match, 1 - (first?.winner ?? 0)) });
  if (match.you !== null && seatAhead(match) === match.you) return t('duel.ahead');
  return t('duel.to_beat', { time: thinkingTime(first?.time_ms ?? 0) });
}

/**
 * The headline of a leg that has ended.
 * @param {MatchView} match
 * @param {LegView} duel
 */
export function duelHeadline(match, { result, leg }) {
  const winner = (result ?? match.result)?.winner ?? null;
  if (winner === null) return isDrawn(match) ? t('duel.drawn') : t('duel.void');
  const name = nameAt(match, winner);
  if (!result)
    return winner === match.you ? t('duel.you_won_leg', { leg }) : t('duel.won_leg', { name, leg });
  if (match.you === null) return t('duel.won', { name });
  return winner === match.you ? t('duel.you_won') : t('duel.you_lost');
}

/**
 * Why a finished duel went as it did.
 * @param {MatchView} match
 * @param {LegView} duel
 */
export function duelReason(match, { result, legs }) {
  if (isDrawn(match)) return t('duel.by_draw');
  if (!result || result.winner === null) return t('duel.not_played_out');
  const { winner, by } = result;
  if (by === 'wins') return t('duel.by_wins');
  if (by !== 'time') {
    return 1 - winner === match.you
      ? t('duel.you_forfeited')
      : t('duel.forfeited', { name: nameAt(match, 1 - winner) });
  }
  const [fast = 0, slow = 0] = legs.map(({ time_ms }) => time_ms ?? 0).sort((a, b) => a - b);
  if (fast === slow) return t('duel.by_lot');
  const places = thinkingTime(fast) === thinkingTime(slow) ? 3 : 1;
  const [first, second] = [thinkingTime(fast, places), thinkingTime(slow, places)];
  if (winner === match.you) return t('duel.by_your_time', { fast: first, slow: second });
  if (match.you !== null) return t('duel.by_their_time', { fast: first, slow: second });
  const [name, other] = [nameAt(match, winner), nameAt(match, 1 - winner)];
  return t('duel.by_time', { name, other, fast: first, slow: second });
}
