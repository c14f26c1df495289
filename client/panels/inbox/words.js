// What an item of the inbox says.

/** @import { DuelOutcome, InboxItem } from '../../protocol.js' */
import { GAMES, rulesOf } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { facts, isolated } from '../../locales/format.js';
import { nameOf, terms } from '../players.js';

/** @param {InboxItem} item */
export function sentenceOf(item) {
  const other = item.opponent ?? item.challenged;
  const name = isolated(other ? nameOf(other) : t('seat.nobody'));
  switch (item.kind) {
    case 'challenge':
      return item.duel ? t('inbox.duel.challenge', { name }) : t('inbox.challenge', { name });
    case 'rematch':
      return t('inbox.rematch', { name });
    case 'started':
      return item.duel ? t('inbox.duel.started', { name }) : t('inbox.started', { name });
    case 'your_turn':
      return t('inbox.your_turn', { name });
    case 'chat':
      return t('inbox.chat', { name });
    case 'ended':
      return ending(item, name);
  }
}

/**
 * @param {InboxItem} item
 * @param {string} name
 */
function ending({ result, cause, you, opponent, duel_result }, name) {
  if (cause === 'declined') return t('inbox.declined', { name });
  if (cause === 'player_gone') return t('inbox.player_gone');
  if (!opponent) return t('inbox.expired');
  if (duel_result) return duelEnding(duel_result, you, name);
  if (!result || result.winner === null) return t('inbox.aborted', { name });
  const hasWon = result.winner === you;
  switch (result.reason) {
    case 'resigned':
      return hasWon ? t('inbox.resigned', { name }) : t('inbox.lost', { name });
    case 'timeout':
      return hasWon ? t('inbox.won_on_time', { name }) : t('inbox.lost_on_time', { name });
    case 'abandoned':
      return hasWon ? t('inbox.left', { name }) : t('inbox.you_left', { name });
    default:
      return hasWon ? t('inbox.won', { name }) : t('inbox.lost', { name });
  }
}

/**
 * @param {DuelOutcome} outcome
 * @param {InboxItem['you']} you
 * @param {string} name
 */
function duelEnding({ winner, by }, you, name) {
  if (winner === null) return t('inbox.duel.void', { name });
  if (by === 'forfeit') {
    return winner === you
      ? t('inbox.duel.forfeited', { name })
      : t('inbox.duel.you_forfeited', { name });
  }
  return winner === you ? t('inbox.duel.won', { name }) : t('inbox.duel.lost', { name });
}

/** @param {InboxItem} item */
export function termsOf({ kind, game, time_control, rated, duel }) {
  const start = ['challenge', 'your_turn'].includes(kind) && !duel && rulesOf(game).describeStart();
  return facts(GAMES[game.kind].name(), start, terms(time_control, rated, duel));
}
