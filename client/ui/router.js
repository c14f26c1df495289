// Routes live in the address's fragment, so the page works under any path that a proxy gives it.

/** @import { Child } from './dom.js' */
import { closeDialog } from './dialog.js';
import { redraw } from './dom.js';
import { ignoreDoubleTaps } from './taps.js';

/**
 * One visit to a route.
 * @typedef {object} Page
 * @property {Record<string, string>} params
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Aborted on leaving.
 * @property {boolean} [holdsWork] Arriving anew would lose something, such as a puzzle half solved.
 * @property {boolean} [showsBlocked] Players whom the reader has blocked go by their own names.
 * @property {() => void} [onUnattended] Called when the tab has lain unused, and may have changed hands.
 * @property {string} title For the tab; a view may change it as it draws.
 */

/**
 * Called once on arrival. What it returns is called at every redraw.
 * @typedef {(page: Page) => () => Child} View
 */

/** @type {{ path: string, visit: number, page: Page | null, draw: () => Child }} */
export const current = { path: '/', visit: 0, page: null, draw: () => null };

let leaving = new AbortController();
let shownHash = '';

/**
 * @param {string} path Such as `/match/ID`.
 * @param {{ replace?: boolean }} [options] `replace` keeps the present page out of the history.
 */
export function navigate(path, { replace = false } = {}) {
  if (replace) location.replace(`#${path}`);
  else location.hash = path;
}

/**
 * Has the address follow the present page's state, without a new visit.
 * @param {string} path
 */
export function rewriteAddress(path) {
  // Another page is on its way, and the address is already its.
  if (location.hash !== shownHash) return;
  try {
    history.replaceState(history.state, '', `#${path}`);
    shownHash = location.hash;
  } catch {
    // Safari refuses a quick run of these. The next brings the address up to date.
  }
}

/** @typedef {(path: string) => Promise<{ view: View, params: Record<string, string> }>} Resolve */

/** @param {Resolve} resolve Finds the view of a path. */
export function startRouter(resolve) {
  ignoreDoubleTaps();
  addEventListener('hashchange', () => arrive(resolve));
  arrive(resolve);
}

/** The present path, with its query. */
export const here = () => location.hash.slice(1) || '/';

/**
 * Where a page's address says to go on to.
 * @param {Page} page
 */
export const nextOf = ({ query }) => query.get('next')?.match(/^\/.*/)?.[0];

/** Arrives at the present page anew. */
export function revisit() {
  dispatchEvent(new HashChangeEvent('hashchange'));
}

/** @param {Resolve} resolve */
async function arrive(resolve) {
  const { hash } = location;
  const [, path, query] = /^#?([^?]*)\??(.*)$/.exec(hash) ?? [];
  const { view, params } = await resolve(path || '/');
  if (hash !== location.hash) return;
  shownHash = hash;
  leaving.abort();
  leaving = new AbortController();
  closeDialog();
  const page = { params, query: new URLSearchParams(query), signal: leaving.signal, title: '' };
  Object.assign(current, { path: path || '/', visit: current.visit + 1, page, draw: view(page) });
  redraw();
}
