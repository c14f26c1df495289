// A guest's name, and everything about an account.

/** @import { Player } from '../protocol.js' */
/** @import { MessageOf } from '../net/socket.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { View } from '../ui/router.js' */
import { t } from '../locales/catalogue.js';
import { isolated } from '../locales/format.js';
import { isSecondGuest, saveToken, session, setSecondGuest } from '../net/session.js';
import { reconnect, request } from '../net/socket.js';
import { nameOf, playerName } from '../panels/players.js';
import { notify, notifyFailure } from '../ui/announce.js';
import { h } from '../ui/dom.js';
import { createForm, field } from '../ui/forms.js';
import { button, loading, pageHead } from '../ui/parts.js';
import { navigate } from '../ui/router.js';
import { oneAtATime } from '../ui/taps.js';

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

function guestCards() {
  const rename = createForm(async (read) => {
    /** @type {MessageOf<'welcome'>} */
    const { player } = await request({ type: 'rename', name: read('name') });
    notify(t('account.renamed', { name: isolated(nameOf(player)) }));
  });
  const register = createForm(async (read) => {
    await request({ type: 'register', name: read('name'), password: read('new') });
    notify(t('account.registered'));
    navigate('/');
  });
  const signIn = createForm(async (read) => {
    /** @type {MessageOf<'signed_in'>} */
    const { token } = await request({
      type: 'sign_in',
      name: read('name'),
      password: read('current'),
    });
    saveToken(token);
    reconnect();
    navigate('/');
  });
  return (/** @type {Player} */ me) => [
    accountCard(
      t('account.rename.title'),
      t('account.rename.about'),
      rename(t('account.rename.submit'), nameField('nickname', nameOf(me))),
    ),
    accountCard(
      t('account.register.title'),
      t('account.register.about'),
      register(t('account.register.submit'), [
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
}

function accountCards() {
  const change = createForm(async (read, form) => {
    await request({
      type: 'change_password',
      password: read('current'),
      new_password: read('new'),
    });
    form.reset();
    notify(t('account.password_changed'));
  });
  const remove = createForm(async (read) => {
    await request({ type: 'delete_account', password: read('current') });
    notify(t('account.deleted'));
  });
  const signOut = oneAtATime((/** @type {boolean} */ everywhere) =>
    request({ type: 'sign_out', everywhere }).catch(notifyFailure),
  );
  return () => [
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
        button(t('account.sign_out.title'), () => signOut(false)),
        button(t('account.sign_out.everywhere'), () => signOut(true)),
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

/** @type {View} */
export default function account(page) {
  page.title = t('account.title');
  const forGuest = guestCards();
  const forAccount = accountCards();
  return () => {
    const { me } = session;
    if (!me) return loading();
    const whoIAm = me.account ? t('account.is_signed_in') : t('account.is_guest');
    return [
      pageHead(
        playerName(me),
        isSecondGuest() ? t('account.is_second_guest') : whoIAm,
        isSecondGuest() && button(t('account.usual_player'), leaveSecondGuest),
        h('a.button', { href: `#/player/${me.id}` }, t('account.profile')),
      ),
      h('div.columns.account', { key: me.id }, me.account ? forAccount() : forGuest(me)),
    ];
  };
}
