// Who this tab is to the server. A browser is one player, but a tab may be a second guest of its own.

/** @import { Player } from '../protocol.js' */
import { perTab, remembered } from '../ui/storage.js';

/** Kept current by the socket. */
export const session = {
  /** @type {Player | null} */
  me: null,
  chatIsAllowed: false,
  /** Why the server cannot be reached, while it cannot. @type {string | null} */
  trouble: null,
};

export function isSecondGuest() {
  return perTab.get('second-guest') !== null;
}

/** @param {boolean} isSecond */
export function setSecondGuest(isSecond) {
  perTab.set('second-guest', isSecond ? 'yes' : null);
  perTab.set('token', null);
}

export function savedToken() {
  return (isSecondGuest() ? perTab : remembered).get('token');
}

/** @param {string | null} token */
export function saveToken(token) {
  (isSecondGuest() ? perTab : remembered).set('token', token);
}
