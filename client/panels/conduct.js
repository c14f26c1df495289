// Reporting and blocking a player, and being told that one's own name was removed.

/** @import { ChatLine, Player } from '../protocol.js' */
import { t } from '../locales/catalogue.js';
import { isRefusal } from '../net/refusal.js';
import { isBlocked, session } from '../net/session.js';
import { request } from '../net/socket.js';
import { isPlayingTimed } from '../state/on-screen.js';
import { notify, notifyFailure } from '../ui/announce.js';
import { closeDialog, openDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { checkbox, createForm, field } from '../ui/forms.js';
import { button, iconButton, link } from '../ui/parts.js';
import { current } from '../ui/router.js';
import { remembered } from '../ui/storage.js';
import { nameInText } from './players.js';

/** It leaves room to quote a line. */
const LONGEST_NOTE = 280;

/** @typedef {ChatLine & { match: string }} Said */

/**
 * @param {Player} player
 * @param {boolean} isOn
 */
async function setBlocked(player, isOn) {
  await request({ type: isOn ? 'block' : 'unblock', player: player.id });
  notify(isOn ? t('block.done') : t('block.undone'));
}

/** @param {Player} player */
export function blockButton(player) {
  const isOn = isBlocked(player.id);
  const toggle = () => setBlocked(player, !isOn).catch(notifyFailure);
  return button(isOn ? t('block.unblock') : t('block.block'), toggle, { key: 'block' });
}

/**
 * @param {Player} player
 * @param {string} note
 * @param {Said} [said]
 */
async function report({ id }, note, said) {
  try {
    await request({ type: 'report', player: id, match: said?.match, line: said?.line, note });
  } catch (error) {
    if (!said || !isRefusal(error, 'not_found')) throw error;
    // A line that the server has forgotten can only go on the reporter's word.
    await request({ type: 'report', player: id, note: `“${said.text}” ${note}` });
  }
}

/**
 * @param {Player} player
 * @param {Said} [said] Without it, their name is reported.
 */
export function openReport(player, said) {
  let blocks = Boolean(said);
  const form = createForm(async (read) => {
    await report(player, read('note'), said);
    if (blocks) await request({ type: 'block', player: player.id });
    if (isOpen()) closeDialog();
    notify(blocks ? t('report.sent_and_blocked') : t('report.sent'));
  });
  const name = nameInText(player);
  const isOpen = openDialog(t('report.title', { name }), () => [
    said && h('blockquote.quoted', null, h('bdi.said', null, said.text)),
    h(
      'p.hint',
      null,
      said ? t('report.about_line') : t('report.about_name'),
      ' ',
      // In a tab of its own, since a clock may be running.
      h('a', { href: '#/rules', target: '_blank' }, t('rules.title')),
    ),
    form(t('report.send'), [
      field(t('report.note'), {
        name: 'note',
        required: false,
        maxlength: LONGEST_NOTE,
        autocomplete: 'off',
        dir: 'auto',
      }),
      !isBlocked(player.id) && [
        checkbox(t('report.also_block'), blocks, (isOn) => {
          blocks = isOn;
        }),
        h('p.hint', null, t('block.about')),
      ],
    ]),
    !isBlocked(player.id) &&
      button(t('block.only'), () => setBlocked(player, true).then(closeDialog, notifyFailure), {
        look: 'quiet',
      }),
  ]);
}

/** @param {Player} player */
export function reportButton(player) {
  return (
    player.id !== session.me?.id &&
    button(t('report.button'), () => openReport(player), {
      look: 'quiet',
      icon: 'alert',
      'aria-label': t('report.title', { name: nameInText(player) }),
    })
  );
}

/** @param {Player} me */
export function whyRenamed(me) {
  const name = nameInText(me);
  return me.account ? t('name_removed.account', { name }) : t('name_removed.guest', { name });
}

/** It stays until it is closed or another name is chosen, but never covers a running clock. */
export function removedNameNotice() {
  const { me, nameWasRemoved } = session;
  const mark = `${me?.id} ${me?.name}`;
  if (!me || !nameWasRemoved || current.path === '/account' || isPlayingTimed()) return null;
  return (
    remembered.get('name_removed') !== mark &&
    h(
      'div.notice.offer.renamed',
      { key: 'name', role: 'alert' },
      h('p', null, h('strong', null, t('name_removed.title')), h('small', null, whyRenamed(me))),
      !session.isMuted && link(t('name_removed.choose'), '/account', { look: 'primary' }),
      iconButton('close', t('ui.close'), () => remembered.set('name_removed', mark)),
    )
  );
}
