// Where the token is kept. A browser is one player, but a tab may be a second guest of its own.

import { perTab, remembered } from './storage.js';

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
