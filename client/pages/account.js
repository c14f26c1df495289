// A guest's name, and everything about an account.

/** @import { Player } from '../protocol.js' */
/** @import { MessageOf } from '../net/socket.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { View } from '../ui/router.js' */
import { inTurn, t } from '../locales/catalogue.js';
import { isolated } from '../locales/format.js';
import { isSecondGuest, savedToken, session, setSecondGuest } from '../net/session.js';
import { isAtAccount, setSignedOutBy, signedOutBy } from '../net/signed-out.js';
import { keepFresh, reconnect, request } from '../net/socket.js';
import { blockButton, whyRenamed } from '../panels/conduct.js';
import { nameOf, playerName } from '../panels/players.js';
import { changePassword, deleteAccount, register, signOut } from '../state/account.js';
import { createRefresher } from '../state/loading.js';
import { knownPupils } from '../state/pupils.js';
import { notify, notifyFailure } from '../ui/announce.js';
import { h } from '../ui/dom.js';
import { createForm, field } from '../ui/forms.js';
import { button, link, loading, pageHead, section } from '../ui/parts.js';
import { navigate } from '../ui/router.js';
import { oneAtATime } from '../ui/taps.js';
import { becomeAccount } from './signing-in.js';

/**
 * @param {string} title
 * @param {string} explanation
 * @param {Child} content
 */
function accountCard(title, explanation, content) {
  return h(
    'section.card.account-card',
    { key: title, 'aria-label': title },
    h('h2', null, title),
    h('p.hint', null, explanation),
    content,
  );
}

/**
 * @param {string} autocomplete
 * @param {string} [value]
 */
function nameField(autocomplete, value) {
  return field(t('account.name'), {
    name: 'name',
    value,
    autocomplete,
    dir: 'auto',
    spellcheck: 'false',
  });
}

/**
 * @param {string} label
 * @param {'current' | 'new'} age
 */
function passwordField(label, age) {
  return field(label, { name: age, type: 'password', autocomplete: `${age}-password` });
}

/** @param {Player} me */
function renameCard(me) {
  const rename = createForm(async (read) => {
    /** @type {MessageOf<'welcome'>} */
    const { player } = await request({ type: 'rename', name: read('name') });
    notify(t('account.renamed', { name: isolated(nameOf(player)) }));
  });
  return () =>
    accountCard(
      me.account ? t('account.new_name.title') : t('account.rename.title'),
      me.account ? t('account.new_name.about') : t('account.rename.about'),
      rename(t('account.rename.submit'), nameField('nickname', nameOf(session.me ?? me))),
    );
}

/**
 * Those whom the player has blocked. One who is unblocked stays in the list, to be blocked again.
 * @param {AbortSignal} signal
 */
function createBlockList(signal) {
  /** @type {Player[]} */
  let players = [];
  const refresh = createRefresher(async () => {
    /** @type {MessageOf<'blocks'>} */
    const reply = await request({ type: 'blocks' });
    players = reply.players;
  }, signal);
  keepFresh(refresh, signal);
  const row = (/** @type {Player} */ player) =>
    h(
      'li',
      { key: player.id },
      h('div', null, playerName(player, { linked: true })),
      blockButton(player),
    );
  return () =>
    players.length > 0 &&
    section(
      t('block.list'),
      null,
      h('p.hint', null, t('block.about')),
      h('ul.card.rows', null, players.map(row)),
    );
}

/**
 * @param {Player} me
 * @param {() => void} onward Leaves the page.
 * @param {boolean} isToSignIn Whether that is what the player is here for.
 */
function guestCards(me, onward, isToSignIn) {
  const rename = renameCard(me);
  const create = createForm(async (read) => {
    await register(me, read('name'), read('new'));
    notify(t('account.registered'));
    onward();
  });
  const signIn = createForm(async (read) => {
    /** @type {MessageOf<'signed_in'>} */
    const signedIn = await request({
      type: 'sign_in',
      name: read('name'),
      password: read('current'),
    });
    await becomeAccount(signedIn, onward);
  });
  const cards = () => [
    rename(),
    accountCard(
      t('account.register.title'),
      inTurn(t('account.register.about'), ...pupilsTakenAlong()),
      create(t('account.register.submit'), [
        nameField('username'),
        passwordField(t('account.password'), 'new'),
      ]),
    ),
    accountCard(
      t('account.sign_in.title'),
      t('account.sign_in.about'),
      signIn(t('account.sign_in.title'), [
        nameField('username'),
        passwordField(t('account.password'), 'current'),
      ]),
    ),
  ];
  return () => (isToSignIn ? cards().reverse() : cards());
}

/** @param {Player} me */
function accountCards(me) {
  const rename = renameCard(me);
  const change = createForm(async (read, form) => {
    await changePassword(session.me ?? me, read('current'), read('new'));
    form.reset();
    notify(t('account.password_changed'));
  });
  const remove = createForm(async (read) => {
    await deleteAccount(me, read('current'));
    setSignedOutBy('deleted');
  });
  const leave = oneAtATime((/** @type {boolean} */ everywhere) =>
    signOut(me, everywhere).then(() => setSignedOutBy(null), notifyFailure),
  );
  return () => [
    rename(),
    accountCard(
      t('account.change.title'),
      t('account.change.about'),
      change(t('account.change.title'), [
        passwordField(t('account.change.current'), 'current'),
        passwordField(t('account.change.new'), 'new'),
      ]),
    ),
    accountCard(
      t('account.sign_out.title'),
      t('account.sign_out.about'),
      h(
        'div.form',
        null,
        button(t('account.sign_out.title'), () => leave(false)),
        button(t('account.sign_out.everywhere'), () => leave(true)),
      ),
    ),
    accountCard(
      t('account.delete.title'),
      t('account.delete.about'),
      remove(t('account.delete.submit'), passwordField(t('account.password'), 'current'), 'danger'),
    ),
  ];
}

function leaveSecondGuest() {
  setSecondGuest(false);
  reconnect();
}

/** @param {string} reason */
function whySignedOut(reason) {
  switch (reason) {
    case 'banned':
      return t('account.signed_out.banned');
    case 'deleted':
      return t('account.deleted');
    case 'token_ended':
      return t('account.signed_out.token_ended');
    default:
      return t('account.signed_out.unknown');
  }
}

/** @param {string | null} next The page that the player was taken from. */
function signedOutNotice(next) {
  const reason = signedOutBy();
  function dismiss() {
    setSignedOutBy(null);
    if (next) navigate(next, { replace: true });
  }
  return (
    reason &&
    h(
      'section.card.signed-out',
      { 'aria-label': t('account.signed_out.title') },
      h(
        'div',
        { role: 'alert' },
        h('h2', null, t('account.signed_out.title')),
        h('p', null, whySignedOut(reason)),
      ),
      reason === 'banned' && h('a', { href: '#/rules' }, t('rules.title')),
      button(t('account.signed_out.continue'), dismiss),
    )
  );
}

/** On a device that is handed round, a guest's own name does not say whose work it holds. */
function pupilsTakenAlong() {
  return knownPupils()
    .filter(({ token, title }) => token === savedToken() && title)
    .map(({ name, title = '' }) =>
      t('account.takes_pupil', { name: isolated(name), title: isolated(title) }),
    );
}

/** @type {View} */
export default function account(page) {
  page.title = t('account.title');
  page.showsBlocked = true;
  const next = page.query.get('next');
  page.signal.addEventListener('abort', () => isAtAccount() || setSignedOutBy(null));
  const onward = () => page.signal.aborted || navigate(next ?? '/', { replace: next !== null });
  /** Each player has forms of their own. @type {{ key: string, draw: () => Child } | null} */
  let cards = null;
  const blockList = createBlockList(page.signal);

  /** @param {Player} me */
  function content(me) {
    const key = `${me.id} ${Boolean(me.account)}`;
    if (cards?.key !== key) {
      // Forms that give way to a guest's were those of a player who has just signed out.
      const isToSignIn =
        (next !== null && !page.query.has('new')) || signedOutBy() !== null || cards !== null;
      cards = { key, draw: me.account ? accountCards(me) : guestCards(me, onward, isToSignIn) };
    }
    const whoIAm = me.account ? t('account.is_signed_in') : t('account.is_guest');
    return [
      pageHead(
        playerName(me),
        isSecondGuest() ? t('account.is_second_guest') : whoIAm,
        isSecondGuest() && button(t('account.usual_player'), leaveSecondGuest),
        h('a.button', { href: `#/player/${me.id}` }, t('account.profile')),
        session.isModerator && link(t('moderation.title'), '/moderation', { look: 'primary' }),
      ),
      session.nameWasRemoved &&
        h(
          'section.card.signed-out',
          { 'aria-label': t('name_removed.title') },
          h('div', null, h('h2', null, t('name_removed.title')), h('p', null, whyRenamed(me))),
          h('a', { href: '#/rules' }, t('rules.title')),
        ),
      h('div.columns.account', { key }, cards.draw()),
      blockList(),
    ];
  }

  return () => [signedOutNotice(next), session.me ? content(session.me) : loading()];
}
