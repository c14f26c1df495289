// The numbers behind a verdict: the piles' ratio, and the moves that are forced.

/** @import { PileReasons } from '../../protocol.js' */
/** @import { ReasonFigures } from '../interface.js' */
import { number } from '../../locales/format.js';
import { h } from '../../ui/dom.js';

export const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
const GAUGE_END = 3;
const MOST_STEPS = 6;
/** The blocks at each end of a pile are the only ones ever drawn. */
const END_BLOCKS = 6;

/**
 * Where the piles' ratio lies beside the golden ratio.
 * @param {PileReasons} reasons
 */
export function ratioGauge({ ratio, above_golden_ratio }) {
  if (ratio === null) return null;
  const place = (/** @type {number} */ value) =>
    `${(100 * (Math.min(value, GAUGE_END) - 1)) / (GAUGE_END - 1)}%`;
  const side = above_golden_ratio
    ? 'above φ'
    : ratio === 1
      ? 'but equal piles win at once'
      : 'below φ';
  return h(
    'figure.gauge',
    { style: { '--golden': place(GOLDEN_RATIO), '--ratio': place(ratio) } },
    h('figcaption', null, 'Larger ÷ smaller is ', h('strong', null, `${number(ratio)}, ${side}`)),
    h(
      'div.dial',
      { 'aria-hidden': true },
      h('span.below', null, 'mover loses'),
      h('span.above', null, 'mover wins'),
      h('i.needle'),
    ),
    h(
      'div.ticks',
      { 'aria-hidden': true },
      h('span', null, 1),
      h('span.golden', null, 'φ ≈ 1.618'),
      h('span', null, `${GAUGE_END}+`),
    ),
  );
}

/** @param {PileReasons} reasons */
function forcedLine({ line, forced_run }) {
  const title = forced_run > 0 ? 'The forced run' : 'The best move, and what it forces';
  return h(
    'div',
    null,
    h('p.eyebrow', null, title),
    h(
      'ol.forced-line',
      null,
      line
        .slice(0, MOST_STEPS)
        .map((piles) => h('li', null, h('span', null, piles.map(number).join(' and ')))),
      line.length > MOST_STEPS && h('li', null, `${line.length - MOST_STEPS} more`),
    ),
  );
}

/** @type {ReasonFigures} */
export const reasonFigures = {
  figure: (/** @type {{ kind: 'euclid' } & PileReasons} */ reasons) => [
    ratioGauge(reasons),
    forcedLine(reasons),
  ],
  markable(_, { choices }) {
    const ends = Array.from({ length: END_BLOCKS }, (_, index) => [index + 1, choices - index]);
    return [...new Set(ends.flat())]
      .filter((multiple) => multiple >= 1 && multiple <= choices)
      .map((multiple) => ({ multiple }));
  },
  lessonPrompt: () => 'New to the golden ratio?',
  noChoiceWarning: () =>
    'Against the perfect bot, Euclid’s losing seat never gets a choice: every move is forced.',
};
