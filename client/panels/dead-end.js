// Pages that have only bad news.

/** @import { Child } from '../ui/dom.js' */
/** @import { Page } from '../ui/router.js' */
import { h } from '../ui/dom.js';
import { button } from '../ui/parts.js';

/**
 * @param {string} title
 * @param {string} explanation
 * @param {Child} [action]
 */
export function deadEnd(title, explanation, action) {
  return h(
    'div.dead-end',
    null,
    h('h1', null, title),
    h('p.lead', null, explanation),
    action ?? h('a.button.primary', { href: '#/' }, 'Find a match'),
  );
}

/**
 * @param {Page} page
 * @param {string} problem
 */
export function brokenLink(page, problem) {
  page.title = 'Broken link';
  return () => deadEnd('This link is broken', problem);
}

/** For when a part of the page's own code cannot be fetched. */
export function notLoaded() {
  const reload = button('Reload', () => location.reload());
  return deadEnd('This page did not load', 'The server could not be reached.', reload);
}
