// Routes live in the address's fragment, so the page works under any path that a proxy gives it.

/** @import { Child } from './ui/dom.js' */
import { ROUTES } from './routes.js';
import { closeDialog } from './ui/dialog.js';
import { h, redraw } from './ui/dom.js';
import { deadEnd } from './ui/parts.js';

/**
 * One visit to a route.
 * @typedef {object} Page
 * @property {Record<string, string>} params
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Aborted on leaving.
 * @property {string} title For the tab; a view may change it as it draws.
 */

/**
 * Called once on arrival. What it returns is called at every redraw.
 * @typedef {(page: Page) => () => Child} View
 */

/** @type {{ path: string, visit: number, page: Page | null, draw: () => Child }} */
export const current = { path: '/', visit: 0, page: null, draw: () => null };

let leaving = new AbortController();

/**
 * @param {string} path Such as `/match/ID`.
 * @param {{ replace?: boolean }} [options] `replace` keeps the present page out of the history.
 */
export function navigate(path, { replace = false } = {}) {
  if (replace) location.replace(`#${path}`);
  else location.hash = path;
}

/**
 * The full address of a path, for sharing.
 * @param {string} path
 */
export function addressOf(path) {
  return new URL(`#${path}`, location.href).href;
}

export function startRouter() {
  addEventListener('hashchange', arrive);
  arrive();
}

/** @type {View} */
function notFound(page) {
  page.title = 'Not found';
  return () => deadEnd('Nothing here', 'This address leads to no page.');
}

/** @type {View} */
function notLoaded() {
  const reload = h('button.button', { type: 'button', onclick: () => location.reload() }, 'Reload');
  return () => deadEnd('This page did not load', 'The server could not be reached.', reload);
}

/**
 * @param {string} path
 * @returns {Promise<{ view: View, params: Record<string, string> }>}
 */
async function resolve(path) {
  for (const [pattern, load] of Object.entries(ROUTES)) {
    const found = new RegExp(`^${pattern.replace(/:(\w+)/g, '(?<$1>[^/]+)')}/?$`).exec(path);
    if (!found) continue;
    const { default: view } = await load().catch(() => ({ default: notLoaded }));
    return { view, params: { ...found.groups } };
  }
  return { view: notFound, params: {} };
}

async function arrive() {
  const { hash } = location;
  const [, path, query] = /^#?([^?]*)\??(.*)$/.exec(hash) ?? [];
  const { view, params } = await resolve(path || '/');
  if (hash !== location.hash) return;
  leaving.abort();
  leaving = new AbortController();
  closeDialog();
  const page = { params, query: new URLSearchParams(query), signal: leaving.signal, title: '' };
  Object.assign(current, { path: path || '/', visit: current.visit + 1, page, draw: view(page) });
  redraw();
}
