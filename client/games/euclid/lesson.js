/** @import { Analysis, Reasons } from '../../protocol.js' */
/** @import { ChartStyle, Lesson } from '../interface.js' */
import { t } from '../../locales/catalogue.js';
import { GOLDEN_RATIO, ratioGauge } from './reasons.js';

/** @param {Reasons} reasons */
const gauge = (reasons) => reasons.kind === 'euclid' && ratioGauge(reasons);

const seatQuestion = () => ({
  ask: t('lesson.which_seat'),
  options: [t('seat.move_first'), t('seat.move_second')],
  answer: (/** @type {Analysis} */ { winner }) => winner,
});

/** @returns {ChartStyle} */
const chart = () => ({
  legend: t('euclid.chart.legend'),
  initial: { x: 25, y: 7 },
  // The rarer seat is drawn larger, since its pattern is the point.
  radii: [0.17, 0.31],
  across: (_, columns) => columns,
  guide(columns) {
    const far = columns + 0.5;
    return [
      { x: far, y: far / GOLDEN_RATIO },
      { x: 0, y: 0 },
      { x: far / GOLDEN_RATIO, y: far },
    ];
  },
});

/** @returns {Lesson} */
export const lesson = () => ({
  promise: t('euclid.lesson.promise'),
  remedies: {
    took_the_most: { step: 2, words: (count, all) => t('slips.took_the_most', { count, all }) },
    took_one_fewer: { step: 5, words: (count, all) => t('slips.took_one_fewer', { count, all }) },
    took_too_few: { step: 3, words: (count, all) => t('slips.took_too_few', { count, all }) },
  },
  steps: [
    {
      title: t('euclid.lesson.empty.title'),
      text: [t('euclid.lesson.empty.text_1'), t('euclid.lesson.empty.text_2')],
      fault: t('euclid.lesson.empty.fault'),
      moral: t('euclid.lesson.empty.moral'),
    },
    {
      title: t('euclid.lesson.greedy.title'),
      text: [t('euclid.lesson.greedy.text_1'), t('euclid.lesson.greedy.text_2')],
      fault: t('euclid.lesson.greedy.fault'),
      moral: t('euclid.lesson.greedy.moral'),
    },
    {
      title: t('euclid.lesson.two_moves.title'),
      text: [t('euclid.lesson.two_moves.text_1'), t('euclid.lesson.two_moves.text_2')],
      fault: t('euclid.lesson.two_moves.fault'),
      moral: t('euclid.lesson.two_moves.moral'),
    },
    {
      title: t('euclid.lesson.count.title'),
      text: [t('euclid.lesson.count.text_1'), t('euclid.lesson.count.text_2')],
      question: {
        ask: t('euclid.lesson.count.ask'),
        options: ['0', '1', '2', '3'],
        answer: ({ reasons }) => (reasons.kind === 'euclid' ? reasons.forced_after_most : null),
        nudge: t('euclid.lesson.count.nudge'),
        praise: t('euclid.lesson.count.praise'),
      },
      fault: t('euclid.lesson.count.fault'),
      moral: t('euclid.lesson.count.moral'),
    },
    {
      title: t('euclid.lesson.control.title'),
      text: [t('euclid.lesson.control.text_1')],
      fault: t('euclid.lesson.control.fault'),
      moral: t('euclid.lesson.control.moral'),
    },
    {
      title: t('euclid.lesson.golden.title'),
      text: [t('euclid.lesson.golden.text_1'), t('euclid.lesson.golden.text_2')],
      gauge,
      fault: t('euclid.lesson.golden.fault'),
      moral: t('euclid.lesson.golden.moral'),
    },
    {
      title: t('euclid.lesson.why.title'),
      text: [t('euclid.lesson.why.text_1'), t('euclid.lesson.why.text_2')],
      question: {
        ...seatQuestion(),
        nudge: t('euclid.lesson.why.nudge'),
        praise: t('euclid.lesson.why.praise'),
      },
      gauge,
      fault: t('euclid.lesson.why.fault'),
      moral: t('euclid.lesson.why.moral'),
    },
    {
      title: t('euclid.lesson.wedge.title'),
      text: [
        t('euclid.lesson.wedge.text_1'),
        t('euclid.lesson.wedge.text_2'),
        t('euclid.lesson.wedge.text_3'),
      ],
      chart: chart(),
    },
    {
      title: t('euclid.lesson.final.title'),
      text: [t('euclid.lesson.final.text_1')],
      question: {
        ...seatQuestion(),
        nudge: t('euclid.lesson.final.nudge'),
        praise: t('euclid.lesson.final.praise'),
      },
      moral: t('euclid.lesson.final.moral'),
    },
  ],
});
