// Every tab hears the same news. These have one of them act on it.

import { recall, remember, remembered } from './storage.js';

const KEPT_CLAIMS = 60;
/** Long enough for a tab that shows the news to claim it first. */
const FRONT_WAIT_MS = 300;
/** The other tabs stand in for one that has been closed or frozen. */
const BACK_WAIT_MS = 1500;

const TAB = String(Math.random());

function comeToFront() {
  if (!document.hidden) remembered.set('front-tab', TAB);
}

for (const use of ['focus', 'pointerdown', 'visibilitychange']) {
  addEventListener(use, comeToFront, { capture: true });
}
comeToFront();

/**
 * Waits least in the tab that was used last.
 * @param {boolean} [isForAnother] Whether another tab should act, and may be slow to.
 */
export async function awaitTurn(isForAnother = false) {
  const wait = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));
  await wait(FRONT_WAIT_MS);
  if (isForAnother || remembered.get('front-tab') !== TAB)
    await wait(BACK_WAIT_MS * (1 + Math.random()));
}

/**
 * True only for the first tab to ask.
 * @param {string} task Without spaces.
 */
export function claim(task) {
  if (recall('claims').includes(task)) return false;
  remember('claims', task, KEPT_CLAIMS);
  return true;
}
