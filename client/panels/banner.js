// The end of play that is no match, laid on the felt.

/** @import { Child } from '../ui/dom.js' */
import { t } from '../locales/catalogue.js';
import { h } from '../ui/dom.js';

/**
 * Takes the place of the board's buttons, and takes over the focus that they had.
 * @param {string} title
 * @param {Child} detail
 * @param {Child} actions
 */
export function banner(title, detail, actions) {
  /**
   * @param {HTMLElement} element
   * @param {boolean} isNew
   */
  const drawn = (element, isNew) => {
    if (!isNew) return;
    element.querySelector('a, button')?.scrollIntoView({ block: 'nearest' });
    /** @type {HTMLElement | null} */ (element.querySelector('a, button'))?.focus({
      preventScroll: true,
    });
  };
  return h(
    'section.ending',
    { key: title, 'aria-label': t('result.label'), drawn },
    h('div', null, h('h2', null, title), h('p', null, detail)),
    h('div.row', null, actions),
  );
}
