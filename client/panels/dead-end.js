// Pages that have only bad news.

/** @import { Child } from '../ui/dom.js' */
/** @import { Page } from '../ui/router.js' */
import { t } from '../locales/catalogue.js';
import { codeFrom, reloadWhenReachable } from '../net/code.js';
import { h } from '../ui/dom.js';
import { awaitedView, button, loading } from '../ui/parts.js';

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
    action ?? h('a.button.primary', { href: '#/' }, t('dead_end.find_a_match')),
  );
}

/**
 * @param {Page} page
 * @param {string} problem
 */
export function brokenLink(page, problem) {
  page.title = t('link.broken_title');
  return () => deadEnd(t('link.broken'), problem);
}

/**
 * A page that needs more of the page's own code.
 * @template T
 * @param {Page} page
 * @param {Promise<T>} imported
 * @param {(code: T) => () => Child} view
 */
export function withCode(page, imported, view) {
  const ready = codeFrom(imported).then(
    (code) => (page.signal.aborted ? loading : view(code)),
    () => notLoaded(page),
  );
  return awaitedView(ready);
}

/**
 * For when a part of the page's own code cannot be fetched.
 * @param {Page} page
 */
export function notLoaded(page) {
  reloadWhenReachable(page.signal);
  const reload = button(t('dead_end.reload'), () => location.reload());
  return () => deadEnd(t('dead_end.not_loaded'), t('dead_end.unreachable'), reload);
}
