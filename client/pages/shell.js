// What surrounds every page.

import { t } from '../locales/catalogue.js';
import { facts } from '../locales/format.js';
import { isSecondGuest, session } from '../net/session.js';
import { removedNameNotice } from '../panels/conduct.js';
import { inboxNotice } from '../panels/inbox/alerts.js';
import { bell, wantedCount } from '../panels/inbox/index.js';
import { seekBar } from '../panels/pairing.js';
import { nameOf } from '../panels/players.js';
import { wayBack } from '../panels/way-back.js';
import { liveRegions } from '../ui/announce.js';
import { closeOnLink, dialog, openDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { icon, siteName, wordmark } from '../ui/icons.js';
import { current } from '../ui/router.js';
import { soundIsOn, toggleSound } from '../ui/sound.js';
import { languageButton } from './language.js';
import { NAVIGATION } from './routes.js';

let shownTitle = '';

export function shell() {
  return [
    h(
      'header.masthead',
      null,
      h('button.skip', { type: 'button', onclick: focusPage }, t('shell.skip')),
      h('a.brand', { href: '#/' }, wordmark()),
      h('nav', { 'aria-label': t('shell.navigation') }, pageLinks()),
      h(
        'div.tools',
        null,
        h('div.settings', null, languageButton(), soundSwitch(), playerLink()),
        bell(),
        menuButton(),
      ),
    ),
    // Before the page, so that it has closed by the time that a new page takes the focus.
    dialog(),
    wayBack(),
    h('main', { key: current.visit, tabindex: -1, drawn: afterPage }, current.draw()),
    h(
      'aside.dock',
      { 'aria-label': t('shell.notices') },
      linkNotice(),
      removedNameNotice(),
      inboxNotice(),
      seekBar(),
      liveRegions(),
    ),
  ];
}

function pageLinks() {
  return NAVIGATION.map(({ label, path, covers }) =>
    h(
      'a',
      { href: `#${path}`, 'aria-current': covers.test(current.path) ? 'page' : null },
      label(),
    ),
  );
}

/** A narrow header shows only its first links. The menu has all that a wide one does. */
function menuButton() {
  const menu = () =>
    h(
      'div.menu',
      { onclick: closeOnLink },
      h('nav', { 'aria-label': t('shell.all_pages') }, pageLinks()),
      h('div.settings', null, playerLink(), languageButton(), soundSwitch()),
    );
  return h(
    'button.button.quiet.square.menu-button',
    {
      type: 'button',
      'aria-label': t('shell.menu'),
      'aria-haspopup': 'dialog',
      onclick: () => openDialog(t('shell.menu'), menu),
    },
    icon('menu'),
  );
}

function focusPage() {
  document.querySelector('main')?.focus({ preventScroll: true });
}

/**
 * @param {HTMLElement} _
 * @param {boolean} isNew
 */
function afterPage(_, isNew) {
  const [count, plain] = [wantedCount(), facts(current.page?.title, siteName())];
  const title = count > 0 ? t('shell.counted_title', { count, title: plain }) : plain;
  // Compared with what was set, since a translator may have changed it.
  if (title !== shownTitle) document.title = shownTitle = title;
  if (isNew && current.visit > 1) {
    scrollTo(0, 0);
    focusPage();
  }
}

function soundSwitch() {
  return h(
    'button.button.quiet.square',
    {
      type: 'button',
      'aria-label': t('shell.sound'),
      'aria-pressed': soundIsOn(),
      onclick: toggleSound,
    },
    icon(soundIsOn() ? 'sound' : 'muted'),
  );
}

function playerLink() {
  return h(
    'a.button.quiet.me',
    { href: '#/account', title: t('shell.account') },
    icon(isSecondGuest() ? 'people' : 'person'),
    h('bdi', null, session.me ? nameOf(session.me) : t('shell.guest')),
  );
}

function linkNotice() {
  const { trouble } = session;

  return h(
    'div',
    { role: 'status' },
    trouble && h('p.notice.trouble', null, h('span.spinner'), trouble),
  );
}
