// What stands in for the solver's help while a match must be played without it.

/** @import { Child } from '../ui/dom.js' */
import { t } from '../locales/catalogue.js';
import { unaidedMatch } from '../state/fair-play.js';
import { h } from '../ui/dom.js';
import { link } from '../ui/parts.js';
import { deadEnd } from './dead-end.js';

/** @param {string} match */
const wayThere = (match) => link(t('withheld.go'), `/match/${match}`, { look: 'primary' });

/** Nothing while verdicts are allowed. */
export function withheld() {
  const match = unaidedMatch();
  return match && h('div.withheld', null, h('p', null, t('withheld.why')), wayThere(match));
}

/** In place of a page that is nothing without verdicts. @returns {Child} */
export function withheldPage() {
  const match = unaidedMatch();
  return match && deadEnd(t('withheld.title'), t('withheld.why'), wayThere(match));
}
