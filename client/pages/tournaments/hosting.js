// What a host can do to a tournament.

/** @import { Player, TournamentView } from '../../protocol.js' */
import { t } from '../../locales/catalogue.js';
import { session } from '../../net/session.js';
import { nameInText } from '../../panels/players.js';
import { act } from '../../panels/tournament.js';
import { closeDialog, openDialog } from '../../ui/dialog.js';
import { h } from '../../ui/dom.js';
import { button } from '../../ui/parts.js';

/** @param {TournamentView} view */
export function isHost({ host }) {
  return host.id === session.me?.id;
}

/** @param {TournamentView} view */
export function isHosting(view) {
  return isHost(view) && view.status !== 'finished';
}

/** @typedef {{ label: string, question: string, effect: string }} Warning */

/**
 * Asks before sending what cannot be undone.
 * @param {Warning} words
 * @param {Parameters<typeof act>[0]} body
 */
function askFirst({ label, question, effect }, body) {
  function confirm() {
    closeDialog();
    return act(body);
  }
  openDialog(question, () => [
    h('p', null, effect),
    h(
      'div.row',
      null,
      button(label, confirm, { look: 'danger' }),
      button(t('hosting.go_back'), closeDialog),
    ),
  ]);
}

/**
 * @param {Warning} words
 * @param {Parameters<typeof act>[0]} body
 */
export function finalButton(words, body) {
  return button(words.label, () => askFirst(words, body), { key: words.label, look: 'quiet' });
}

/** @param {TournamentView} view */
export function beginButton({ tournament, status, format, entrants }) {
  const body = /** @type {const} */ ({ type: 'begin', tournament });
  const words = {
    label: t('hosting.begin'),
    question: t('hosting.begin_question'),
    effect: t('hosting.begin_effect'),
  };
  // A round robin with so few is refused.
  const begin = () => (format === 'arena' && entrants < 2 ? askFirst(words, body) : act(body));
  return (
    status === 'waiting' && button(t('hosting.begin'), begin, { key: 'begin', look: 'primary' })
  );
}

/** @param {TournamentView} view */
export function endButton({ tournament, status, pairing }) {
  const words = {
    label: t('hosting.end'),
    question: t('hosting.end_question'),
    effect: t('hosting.end_effect'),
  };
  return status === 'playing' && pairing && finalButton(words, { type: 'end', tournament });
}

/** @param {TournamentView} view */
export function cancelButton({ tournament }) {
  const words = {
    label: t('hosting.cancel'),
    question: t('hosting.cancel_question'),
    effect: t('hosting.cancel_effect'),
  };
  return finalButton(words, { type: 'call_off', tournament });
}

/**
 * @param {TournamentView} view
 * @param {Player} player
 */
export function askToRemove({ tournament }, player) {
  const words = {
    label: t('hosting.remove'),
    question: t('hosting.remove_question', { name: nameInText(player) }),
    effect: t('hosting.remove_effect'),
  };
  askFirst(words, { type: 'remove', tournament, player: player.id });
}
