// A guest's name, and everything about an account.

/** @import { Player } from '../protocol.js' */
/** @import { MessageOf } from '../net/socket.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { View } from '../ui/router.js' */
import { isolated } from '../locales/format.js';
import { isSecondGuest, saveToken, session, setSecondGuest } from '../net/session.js';
import { reconnect, request } from '../net/socket.js';
import { playerName } from '../panels/players.js';
import { notify, notifyFailure } from '../ui/announce.js';
import { h } from '../ui/dom.js';
import { createForm, field } from '../ui/forms.js';
import { button, loading, pageHead } from '../ui/parts.js';
import { navigate } from '../ui/router.js';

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
  return field('Name', { name: 'name', value, autocomplete, dir: 'auto', spellcheck: 'false' });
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
    await request({ type: 'rename', name: read('name') });
    notify(`You are now ${isolated(session.me?.name ?? '')}.`);
  });
  const register = createForm(async (read) => {
    await request({ type: 'register', name: read('name'), password: read('new') });
    notify('Your account is ready.');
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
      'Choose a name',
      'No sign-up is needed. Others see it with a “guest” mark.',
      rename('Save name', nameField('nickname', me.name)),
    ),
    accountCard(
      'Create an account',
      'Keep your matches, play rated, and sign in on other devices. A password needs 8 characters.',
      register('Create account', [nameField('username'), passwordField('Password', 'new')]),
    ),
    accountCard(
      'Sign in',
      'Come back to an account. The matches that you played here as a guest are not added to it.',
      signIn('Sign in', [nameField('username'), passwordField('Password', 'current')]),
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
    notify('Your password is changed, and your other devices are signed out.');
  });
  const remove = createForm(async (read) => {
    await request({ type: 'delete_account', password: read('current') });
    notify('Your account is deleted.');
  });
  /** @param {boolean} everywhere */
  const signOut = (everywhere) => request({ type: 'sign_out', everywhere }).catch(notifyFailure);
  return () => [
    accountCard(
      'Change password',
      'This also signs out your other devices.',
      change('Change password', [
        passwordField('Current password', 'current'),
        passwordField('New password', 'new'),
      ]),
    ),
    accountCard(
      'Sign out',
      'You carry on as a new guest.',
      h(
        'div.form',
        null,
        button('Sign out', () => signOut(false)),
        button('Sign out everywhere', () => signOut(true)),
      ),
    ),
    accountCard(
      'Delete account',
      'Your name, password and ratings are erased. This cannot be undone.',
      remove('Delete for ever', passwordField('Password', 'current'), 'danger'),
    ),
  ];
}

function leaveSecondGuest() {
  setSecondGuest(false);
  reconnect();
}

/** @type {View} */
export default function account(page) {
  page.title = 'Name and account';
  const forGuest = guestCards();
  const forAccount = accountCards();
  return () => {
    const { me } = session;
    if (!me) return loading();
    const standing = me.account ? 'You are signed in.' : 'You are playing as a guest.';
    return [
      pageHead(
        playerName(me),
        isSecondGuest() ? 'This tab plays as a second guest, apart from your others.' : standing,
        isSecondGuest() && button('Back to my usual player', leaveSecondGuest),
        h('a.button', { href: `#/player/${me.id}` }, 'Profile and matches'),
      ),
      h('div.columns.account', { key: me.id }, me.account ? forAccount() : forGuest(me)),
    ];
  };
}
