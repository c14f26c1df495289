// Who this tab is to the server. A browser is one player, but a tab may be a second guest of its own.

/** @import { Player } from '../protocol.js' */
import { perTab, remembered } from '../ui/storage.js';

/** Kept current by the socket. */
export const session = {
  /** @type {Player | null} */
  me: null,
  chatIsAllowed: false,
  isModerator: false,
  isMuted: false,
  nameWasRemoved: false,
  /** The ids of those whom the player has blocked. @type {string[]} */
  blocked: [],
  /** Why the server cannot be reached, while it cannot. @type {string | null} */
  trouble: null,
};

/** @param {string | undefined} id */
export function isBlocked(id) {
  return session.blocked.includes(id ?? '');
}

export function isSecondGuest() {
  return perTab.get('second-guest') !== null;
}

/** @param {boolean} isSecond */
export function setSecondGuest(isSecond) {
  perTab.set('second-guest', isSecond ? 'yes' : null);
  perTab.set('token', null);
  perTab.set('guest-token', null);
}

/**
 * Has this tab play as a guest, from its next socket on.
 * @param {string | null} token Null for the browser's own player.
 */
export function setTabPlayer(token) {
  setSecondGuest(token !== null && token !== remembered.get('token'));
  if (isSecondGuest()) saveToken(token);
}

const store = () => (isSecondGuest() ? perTab : remembered);

export function savedToken() {
  return store().get('token');
}

/** @param {string | null} token */
export function saveToken(token) {
  store().set('token', token);
}

/**
 * Saves an account's token. The guest's is put by, or their seats would be lost for good.
 * @param {string} token
 */
export function saveSignIn(token) {
  if (!session.me?.account) store().set('guest-token', savedToken());
  saveToken(token);
}

/** Drops the saved token, for that of the guest who signed in if there was one. */
export function dropToken() {
  saveToken(store().get('guest-token'));
  store().set('guest-token', null);
}
