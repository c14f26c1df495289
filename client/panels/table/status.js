// How a match stands, in words.

/** @import { MatchView } from '../../protocol.js' */
/** @import { Table } from './index.js' */
import { GAMES } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { isMyTurn } from '../../state/matches.js';
import { h } from '../../ui/dom.js';
import { nameAt } from '../players.js';
import { countdownMs, nextTick } from './clocks.js';

/** A countdown to an abort starts with every timed match; it is news only near its end. */
const ABORT_WARNING_SECONDS = 25;

/** @param {MatchView} match */
export function headline(match) {
  const { result, turn, you } = match;
  if (result) {
    if (result.winner === null) return t('status.aborted');
    if (you === null) return t('status.won', { name: nameAt(match, result.winner) });
    return result.winner === you ? t('status.you_won') : t('status.you_lost');
  }
  if (turn === null) return t('status.waiting');
  return turn === you ? t('status.your_turn') : t('status.to_move', { name: nameAt(match, turn) });
}

/**
 * Why a finished match ended.
 * @param {MatchView} match
 */
export function reason(match) {
  const { result, you } = match;
  if (!result || result.winner === null) {
    return match.seats.includes(null) ? t('result.never_started') : t('result.not_played_out');
  }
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
 * @param {Table} table
 * @param {MatchView} match
 */
function warning({ followed }, match) {
  const { countdown, you } = match;
  if (!countdown || match.result) return null;
  const seconds = Math.ceil(countdownMs(followed) / 1000);
  if (countdown.reason === 'abandoned') return t('status.away', { seconds });
  if (countdown.reason !== 'aborted' || seconds > ABORT_WARNING_SECONDS) return null;
  return countdown.seat === you
    ? t('status.move_soon', { seconds })
    : t('status.aborted_soon', { seconds });
}

/**
 * @param {Table} table
 * @param {MatchView} match
 */
function detail({ followed, cursor }, match) {
  if (cursor !== null) {
    return cursor === 0
      ? t('status.showing_start')
      : t('status.showing_move', { ply: cursor, count: match.ply });
  }
  if (followed.pending) return t('status.sending');
  if (match.result) return t('status.after', { count: match.ply });
  if (match.turn === null) return t('status.starts_when_full');
  if (match.clock?.running === null) {
    const isOpening = match.ply - match.opening < 2;
    return isOpening ? t('status.clocks_wait') : t('status.clocks_paused');
  }
  if (match.you === null) return t('status.watching');
  return t('status.aim');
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
    h('p.headline', null, match.result ? t('status.over') : headline(match)),
    h('p.detail', { class: { urgent } }, urgent ?? detail(table, match)),
  );
}
