// The parts of the page's own code that are fetched on first use. A browser remembers that a module
// failed to load, so the only way to try again is to reload.

import { loadLaterSentences } from '../locales/catalogue.js';
import { keepKnocking } from './knock.js';
import { watchLink } from './socket.js';

/** For one entry of the history, so that a module which can never load causes no loop. */
const MOST_RELOADS = 3;

/**
 * Waits for an import and its sentences. It fails, rather than hangs, if the link dies under it.
 * @template T
 * @param {Promise<T>} imported
 * @returns {Promise<T>}
 */
export function codeFrom(imported) {
  const done = new AbortController();
  /** @type {Promise<never>} */
  const cutOff = new Promise((_, reject) => watchLink(reject, done.signal));
  const worded = Promise.all([imported, loadLaterSentences()]).then(([code]) => code);
  return Promise.race([worded, cutOff]).finally(() => done.abort());
}

/**
 * Reloads as soon as the server answers, unless `signal` is aborted first.
 * @param {AbortSignal} signal
 */
export function reloadWhenReachable(signal) {
  const reloads = history.state?.reloads ?? 0;
  if (reloads >= MOST_RELOADS) return;
  let isReloading = false;
  keepKnocking(() => {
    if (isReloading) return;
    isReloading = true;
    history.replaceState({ ...history.state, reloads: reloads + 1 }, '');
    location.reload();
  }, signal);
}
