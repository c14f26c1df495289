// How a match stands, in words.

/** @import { MatchView } from '../../protocol.js' */
/** @import { Followed } from '../../state/matches.js' */
/** @import { Table } from './index.js' */
import { GAMES } from '../../games/index.js';
import { inTurn, t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { session } from '../../net/session.js';
import { isBetweenLegs, isLeftByBoth, isOpening, isSecret } from '../../state/duels.js';
import { isMyTurn } from '../../state/matches.js';
import { h } from '../../ui/dom.js';
import { nameAt, nameInText } from '../players.js';
import {
  arrivingMs,
  countdownMs,
  minutesAndSeconds,
  nextTick,
  timeLeft,
  waitingMs,
} from './clocks.js';
import { duelHeadline, duelReason, race, timeToBeat } from './duel-words.js';

/** A countdown to an abort starts with every timed match; it is news only near its end. */
const ABORT_WARNING_MS = 25_000;
/** Likewise for the days that an untimed rated match allows for a move. */
const DAYS_WARNING_MS = 6 * 3_600_000;

/** @param {MatchView} match */
export function headline(match) {
  const { result, turn, you, duel } = match;
  if (result) {
    if (match.cause === 'cancelled' || isLeftByBoth(match)) return t('status.cancelled');
    if (match.cause === 'declined') return t('status.declined');
    if (duel) return duelHeadline(match, duel);
    if (result.winner === null) return t('status.aborted');
    if (you === null) return t('status.won', { name: nameAt(match, result.winner) });
    return result.winner === you ? t('status.you_won') : t('status.you_lost');
  }
  if (turn === null) return t('status.waiting');
  return turn === you ? t('status.your_turn') : t('status.to_move', { name: nameAt(match, turn) });
}

/**
 * Who brought an ending about, if the server says.
 * @param {MatchView} match
 */
function cause(match) {
  const { you, seats, challenged } = match;
  const winner = match.result?.winner ?? null;
  switch (match.cause) {
    case 'cancelled':
      return you === null
        ? t('result.cancelled', { name: nameAt(match, seats[0] ? 0 : 1) })
        : t('result.you_cancelled');
    case 'declined':
      if (!challenged) return null;
      return challenged.id === session.me?.id
        ? t('result.you_declined')
        : t('result.declined', { name: nameInText(challenged) });
    case 'player_gone':
      if (isLeftByBoth(match)) return t('result.entrants_gone');
      if (match.duel?.tournament) return t('result.entrant_gone');
      return you !== null && (winner ?? you) === you
        ? t('result.opponent_gone')
        : t('result.player_gone');
    default:
      return null;
  }
}

/**
 * Why a finished match ended.
 * @param {MatchView} match
 * @param {boolean} [wasCutOff] Whether it ended while the reader's link was down.
 */
export function reason(match, wasCutOff) {
  const { duel, result, you, clock } = match;
  const explained = cause(match);
  if (explained) return explained;
  const hasLeft = result?.reason === 'abandoned' && you !== null && result.winner !== you;
  if (hasLeft && clock && wasCutOff) return t('result.you_were_cut_off');
  if (match.seats.includes(null)) return t('result.never_started');
  if (!duel?.result) return ownReason(match);
  return inTurn(duel.leg === 2 && lastLegCutShort(match), duelReason(match, duel));
}

/**
 * What ended a leg, where neither its board nor its duel's result shows it.
 * @param {MatchView} match
 */
function cutShort(match) {
  return ['resigned', 'timeout'].includes(match.result?.reason ?? '') && ownReason(match);
}

/**
 * The same under the duel's result, which may have gone the other way.
 * @param {MatchView} match
 */
function lastLegCutShort(match) {
  const { result, you } = match;
  if (!result || result.winner === null) return null;
  const seat = 1 - result.winner;
  const [isYou, name] = [seat === you, nameAt(match, seat)];
  switch (result.reason) {
    case 'resigned':
      return isYou ? t('duel.you_resigned_last') : t('duel.resigned_last', { name });
    case 'timeout':
      return isYou ? t('duel.you_timed_out_last') : t('duel.timed_out_last', { name });
    default:
      return null;
  }
}

/** @param {MatchView} match */
function whyAborted(match) {
  if (!isOpening(match)) return t('result.not_played_out');
  const seat = match.ply % 2;
  return seat === match.you
    ? t('result.you_no_first_move')
    : t('result.no_first_move', { name: nameAt(match, seat) });
}

/** @param {MatchView} match */
function ownReason(match) {
  const { result, you } = match;
  if (!result || result.winner === null) return whyAborted(match);
  const seat = result.reason === 'last_move' ? result.winner : 1 - result.winner;
  const [isYou, name] = [seat === you, nameAt(match, seat)];
  switch (result.reason) {
    case 'last_move':
      return isYou ? t('result.you_moved_last') : t('result.moved_last', { name });
    case 'resigned':
      return isYou ? t('result.you_resigned') : t('result.resigned', { name });
    case 'timeout':
      return isYou ? t('result.you_timed_out') : t('result.timed_out', { name });
    case 'abandoned':
      if (!match.clock) return isYou ? t('result.you_stalled') : t('result.stalled', { name });
      return isYou ? t('result.you_left') : t('result.left', { name });
    default:
      return '';
  }
}

/** @param {MatchView} match */
export function tabTitle(match) {
  const title = facts(headline(match), GAMES[match.game.kind].name());
  return isMyTurn(match) ? `● ${title}` : title;
}

/**
 * What becomes of the match if the seat on turn does nothing.
 * @param {Followed} followed
 * @param {MatchView} match
 */
function deadline(followed, { countdown, clock, you }) {
  const time = timeLeft(countdownMs(followed));
  const isMine = countdown?.seat === you;
  switch (countdown?.reason) {
    case 'aborted':
      return isMine ? t('status.move_soon', { time }) : t('status.aborted_soon', { time });
    case 'abandoned':
      if (isMine) return t('status.move_or_lose', { time });
      return clock ? t('status.away', { time }) : t('status.loses_soon', { time });
    default:
      return null;
  }
}

/**
 * Counts down the time that the player has to come back in.
 * @param {MatchView} match
 * @param {number} lostAt
 */
function offline(match, lostAt) {
  const { you, clock, away_ms, duel } = match;
  if (you === null || !clock || !away_ms || (!duel && isOpening(match))) return t('status.no_link');
  // With so little on the clock, the time to come back in would be a false comfort.
  if (clock.remaining_ms[you] < away_ms[you]) return t('status.no_link');
  const leftMs = away_ms[you] - (performance.now() - lostAt);
  if (leftMs <= 0) return t('status.maybe_lost');
  return t('status.back_within', { time: minutesAndSeconds(leftMs) });
}

/**
 * @param {Table} table
 * @param {MatchView} match
 */
function warning({ followed }, match) {
  const { countdown, clock, status } = match;
  if (status !== 'playing' || isSecret(match)) return null;
  // An outage is not charged, but one's own lost link is, and they look the same from here.
  if (clock && followed.lostAt !== null) return offline(match, followed.lostAt);
  if (!countdown || clock?.waiting_ms !== undefined) return null;
  if (countdown.seat !== match.you && arrivingMs(followed) > 0) return null;
  const timedFrom = countdown.reason === 'aborted' ? ABORT_WARNING_MS : Infinity;
  const isNear = countdownMs(followed) <= (clock ? timedFrom : DAYS_WARNING_MS);
  return isNear ? deadline(followed, match) : null;
}

/**
 * @param {Table} table
 * @param {MatchView} match
 */
function detail({ followed, cursor }, match) {
  if (cursor !== null) {
    return cursor === match.opening
      ? t('status.showing_start')
      : t('status.showing_move', { ply: cursor, count: match.ply });
  }
  if (followed.pending) return t('status.sending');
  if (match.duel && isBetweenLegs(match))
    return inTurn(timeToBeat(match, match.duel), cutShort(match));
  if (match.result) return match.ply > match.opening && t('status.after', { count: match.ply });
  if (match.status === 'waiting') return t('status.starts_when_full');
  if (isSecret(match)) return t('duel.waits_for_both', { time: timeLeft(waitingMs(followed)) });
  if (match.clock?.waiting_ms !== undefined) {
    const time = timeLeft(waitingMs(followed));
    if (isMyTurn(match)) return t('status.waits_for_you', { time });
    return isOpening(match) && !match.duel
      ? t('status.waits_for_arrival', { time })
      : t('status.waits_for_return', { time });
  }
  if (match.clock?.running === null) {
    return isOpening(match) && !match.duel ? t('status.clocks_wait') : t('status.clocks_paused');
  }
  if (match.countdown && !match.clock) return deadline(followed, match);
  if (match.duel) return race(followed, match, match.duel);
  if (match.you === null) return t('status.watching');
  return t('status.aim');
}

/**
 * The result itself is on the felt.
 * @param {MatchView} match
 */
function shortHeadline(match) {
  if (!match.result || isBetweenLegs(match)) return headline(match);
  return match.duel ? t('duel.over') : t('status.over');
}

/**
 * Always two lines, so that the board below it stays put.
 * @param {Table} table
 * @param {MatchView} match
 */
export function statusLine(table, match) {
  const urgent = warning(table, match);
  const leftMs = waitingMs(table.followed) || countdownMs(table.followed);
  const isRacing =
    (match.duel && typeof match.clock?.running === 'number') || table.followed.lostAt !== null;
  return h(
    'div.status',
    { class: { mine: isMyTurn(match) }, staleIn: isRacing ? 100 : nextTick(leftMs, 1000) },
    h('p.headline', null, shortHeadline(match)),
    h('p.detail', { class: { urgent } }, urgent ?? detail(table, match)),
  );
}
