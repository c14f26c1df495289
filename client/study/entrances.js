/** @import { KindName } from '../games/rules.js' */
import { h } from '../ui/dom.js';

/**
 * The links from a game's box on the home page.
 * @param {KindName} kind
 */
export function studyLinks(kind) {
  return h(
    'div.study-links',
    null,
    h('a', { href: `#/play/${kind}` }, 'Choose level and seat'),
    h('a', { href: `#/learn/${kind}` }, 'Lesson'),
    h('a', { href: `#/puzzles/${kind}/daily` }, 'Daily puzzle'),
  );
}
