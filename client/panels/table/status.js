// How a match stands, in words.

/** @import { MatchView } from '../../protocol.js' */
/** @import { Table } from './index.js' */
import { GAMES } from '../../games/index.js';
import { plural } from '../../locales/format.js';
import { h } from '../../ui/dom.js';
import { isMyTurn, nameOf } from '../players.js';
import { countdownMs, nextTick } from './clocks.js';

/** A countdown to an abort starts with every timed match; it is news only near its end. */
const ABORT_WARNING_SECONDS = 25;

/** @param {MatchView} match */
export function headline(match) {
  const { result, turn, you } = match;
  if (result) {
    if (result.winner === null) return 'Match aborted';
    if (you === null) return `${nameOf(match, result.winner)} won`;
    return result.winner === you ? 'You won' : 'You lost';
  }
  if (turn === null) return 'Waiting for a player';
  return turn === you ? 'Your turn' : `${nameOf(match, turn)} to move`;
}

/**
 * Why a finished match ended.
 * @param {MatchView} match
 */
export function reason(match) {
  const { result, you } = match;
  if (!result || result.winner === null) {
    return match.seats.includes(null) ? 'Nobody took the other seat.' : 'It was not played out.';
  }
  const who = (/** @type {number} */ seat) => (seat === you ? 'You' : nameOf(match, seat));
  const loser = who(1 - result.winner);
  /** @type {Record<string, string>} */
  const reasons = {
    last_move: `${who(result.winner)} made the last move. `,
    resigned: `${loser} resigned.`,
    timeout: `${loser} ran out of time.`,
    abandoned: `${loser} left the match.`,
  };
  return reasons[result.reason] ?? '';
}

/** @param {MatchView} match */
export function tabTitle(match) {
  return `${isMyTurn(match) ? '● ' : ''}${headline(match)} · ${GAMES[match.game.kind].name()}`;
}

/**
 * @param {Table} table
 * @param {MatchView} match
 */
function warning({ followed }, match) {
  const { countdown, you } = match;
  if (!countdown || match.result) return null;
  const seconds = Math.ceil(countdownMs(followed) / 1000);
  if (countdown.reason === 'abandoned') return `Away, and loses in ${seconds} s.`;
  if (seconds > ABORT_WARNING_SECONDS) return null;
  return countdown.seat === you
    ? `Move within ${seconds} s, or the match is aborted.`
    : `Aborted in ${seconds} s without a move.`;
}

/**
 * @param {Table} table
 * @param {MatchView} match
 */
function detail({ followed, cursor }, match) {
  if (cursor !== null) {
    return cursor === 0 ? 'Showing the start.' : `Showing move ${cursor} of ${match.ply}.`;
  }
  if (followed.pending) return 'Sending your move…';
  if (match.result) return `After ${plural(match.ply, 'move')}.`;
  if (match.turn === null) return 'The match starts when both seats are taken.';
  if (match.clock?.running === null) {
    const isOpening = match.ply - match.opening < 2;
    return isOpening ? 'Clocks start once both have moved.' : 'The clocks are paused.';
  }
  if (match.you === null) return 'You are watching.';
  return 'Whoever moves last wins.';
}

/**
 * Always two lines, so that the board below it stays put.
 * @param {Table} table
 * @param {MatchView} match
 */
export function statusLine(table, match) {
  const urgent = warning(table, match);
  return h(
    'div.status',
    { class: { mine: isMyTurn(match) }, staleIn: nextTick(countdownMs(table.followed), 1000) },
    h('p.headline', null, match.result ? 'Match over' : headline(match)),
    h('p.detail', { class: { urgent } }, urgent ?? detail(table, match)),
  );
}
