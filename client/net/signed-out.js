// Being signed out unasked. The account page says why, in place of whatever the player had open.

import { closeDialog } from '../ui/dialog.js';
import { navigate } from '../ui/router.js';
import { perTab } from '../ui/storage.js';

/** Why this tab was signed out, until that has been read. */
export function signedOutBy() {
  return perTab.get('signed-out');
}

/** @param {string | null} reason */
export function setSignedOutBy(reason) {
  perTab.set('signed-out', reason);
}

export function isAtAccount() {
  return /^#\/account\b/i.test(location.hash);
}

/**
 * The account page, which leads on to `path` afterwards.
 * @param {string} [path] The present page, unless given.
 */
export function accountPath(path = location.hash.slice(1) || '/') {
  return `/account?${new URLSearchParams({ next: path })}`;
}

/** @param {string} reason */
export function explainSignOut(reason) {
  setSignedOutBy(signedOutBy() ?? reason);
  closeDialog();
  if (!isAtAccount()) navigate(accountPath(), { replace: true });
}
