// The numbers behind a verdict: the piles' ratio, and the moves that are forced.

/** @import { PileReasons } from '../../protocol.js' */
/** @import { ReasonFigures } from '../interface.js' */
import { t } from '../../locales/catalogue.js';
import { list, number } from '../../locales/format.js';
import { h } from '../../ui/dom.js';
import { stressed } from '../../ui/parts.js';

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
  const reading = above_golden_ratio
    ? t('euclid.gauge.above', { ratio })
    : ratio === 1
      ? t('euclid.gauge.equal', { ratio })
      : t('euclid.gauge.below', { ratio });
  return h(
    'figure.gauge',
    { style: { '--golden': place(GOLDEN_RATIO), '--ratio': place(ratio) } },
    h('figcaption', null, stressed(reading)),
    h(
      'div.dial',
      { 'aria-hidden': true },
      h('span.below', null, t('euclid.gauge.mover_loses')),
      h('span.above', null, t('euclid.gauge.mover_wins')),
      h('i.needle'),
    ),
    h(
      'div.ticks',
      { 'aria-hidden': true },
      h('span', null, 1),
      h('span.golden', null, `φ ≈ ${number(GOLDEN_RATIO)}`),
      h('span', null, `${GAUGE_END}+`),
    ),
  );
}

/** @param {PileReasons} reasons */
function forcedLine({ line, forced_run }) {
  const title = forced_run > 0 ? t('euclid.forced.run') : t('euclid.forced.best_move');
  return h(
    'div',
    null,
    h('p.eyebrow', null, title),
    h(
      'ol.forced-line',
      null,
      line
        .slice(0, MOST_STEPS)
        .map((piles) => h('li', null, h('span', null, list(piles.map(number))))),
      line.length > MOST_STEPS &&
        h('li', null, t('euclid.forced.more', { count: line.length - MOST_STEPS })),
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
  lessonPrompt: () => t('euclid.lesson_prompt'),
  leads: [
    'explain.piles.take_',
    'comment.piles.win_',
    'explain.piles.even_run',
    'explain.piles.odd_run',
  ],
  mistakes: {
    took_the_most: () => t('mistake.took_the_most'),
    took_one_fewer: () => t('mistake.took_one_fewer'),
    took_too_few: () => t('mistake.took_too_few'),
  },
  aboutTheBot: {
    'explain.piles.has_choice': () => t('euclid.bot_has_choice'),
    'explain.piles.can_empty': ({ smaller = 0, larger = 0, count = 0 }) =>
      t('euclid.bot_can_empty', { smaller, larger, count }),
  },
  noChoiceWarning: () => t('euclid.no_choice'),
};
