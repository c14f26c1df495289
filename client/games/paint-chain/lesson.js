/** @import { Analysis, RingReasons } from '../../protocol.js' */
/** @import { ChartStyle, Lesson, Probed } from '../interface.js' */
/** @import { Paint, Ring } from './rules.js' */
import { t } from '../../locales/catalogue.js';
import { reasonFigures } from './reasons.js';
import { piecesLeft } from './rules.js';
import { createValueTable } from './values.js';

/** The whole lesson paints three, so that one table of values serves it all. */
const PAINT = 3;
/** The longest row that the lesson's rings can have. */
const LONGEST_ROW = 20;
const NARROW = 480;

/** @param {Analysis} analysis */
const worth = ({ reasons }) => (reasons.kind === 'paint_chain' ? reasons.xor : null);

const VALUES = ['0', '1', '2', '3'];

/** @param {AbortSignal} signal */
const createReference = (signal) => createValueTable(PAINT, LONGEST_ROW, signal);

/**
 * @param {Ring} position
 * @param {Paint} move
 * @param {{ kind: 'paint_chain' } & RingReasons} after
 * @returns {Probed}
 */
function probe({ ring }, { start }, { xor: value }) {
  const pieces = piecesLeft({ kind: 'paint_chain', beads: ring.length, paint: PAINT }, ring, start);
  return {
    outcome: t('paint_chain.probe.leaves', { pieces }),
    value: t('paint_chain.probe.worth', { value }),
    spoken: t('paint_chain.probe.spoken', { pieces, value }),
  };
}

/** @returns {ChartStyle} */
const chart = () => ({
  legend: t('paint_chain.chart.legend'),
  initial: { x: 23, y: 2 },
  // The rarer seat is drawn larger, since its pattern is the point.
  radii: [0.38, 0.2],
  across: (width) => (width < NARROW ? 20 : 30),
});

/** @returns {Lesson} */
export const lesson = () => ({
  promise: t('paint_chain.lesson.promise'),
  remedies: {
    missed_the_end: { step: 1, words: (count, all) => t('slips.missed_the_end', { count, all }) },
    missed_twin: { step: 3, words: (count, all) => t('slips.missed_twin', { count, all }) },
    missed_disguised_twin: {
      step: 4,
      words: (count, all) => t('slips.missed_disguised_twin', { count, all }),
    },
    left_unbalanced: { step: 7, words: (count, all) => t('slips.left_unbalanced', { count, all }) },
  },
  steps: [
    {
      title: t('paint_chain.lesson.last_move.title'),
      text: [t('paint_chain.lesson.last_move.text_1'), t('paint_chain.lesson.last_move.text_2')],
      fault: t('paint_chain.lesson.last_move.fault'),
      moral: t('paint_chain.lesson.last_move.moral'),
    },
    {
      title: t('paint_chain.lesson.copy.title'),
      text: [t('paint_chain.lesson.copy.text_1'), t('paint_chain.lesson.copy.text_2')],
      fault: t('paint_chain.lesson.copy.fault'),
      moral: t('paint_chain.lesson.copy.moral'),
    },
    {
      title: t('paint_chain.lesson.twins.title'),
      text: [t('paint_chain.lesson.twins.text_1'), t('paint_chain.lesson.twins.text_2')],
      fault: t('paint_chain.lesson.twins.fault'),
      moral: t('paint_chain.lesson.twins.moral'),
    },
    {
      title: t('paint_chain.lesson.disguise.title'),
      text: [t('paint_chain.lesson.disguise.text_1'), t('paint_chain.lesson.disguise.text_2')],
      fault: t('paint_chain.lesson.disguise.fault'),
      moral: t('paint_chain.lesson.disguise.moral'),
    },
    {
      title: t('paint_chain.lesson.value.title'),
      text: [t('paint_chain.lesson.value.text_1'), t('paint_chain.lesson.value.text_2')],
      probe,
      question: {
        ask: t('paint_chain.lesson.value.ask'),
        options: VALUES,
        answer: worth,
        nudge: t('paint_chain.lesson.value.nudge'),
        praise: t('paint_chain.lesson.value.praise'),
      },
    },
    {
      title: t('paint_chain.lesson.zero.title'),
      text: [t('paint_chain.lesson.zero.text_1')],
      probe,
      question: {
        ask: t('paint_chain.lesson.zero.ask'),
        options: VALUES,
        answer: worth,
        nudge: t('paint_chain.lesson.zero.nudge'),
        praise: t('paint_chain.lesson.zero.praise'),
      },
    },
    {
      title: t('paint_chain.lesson.match.title'),
      text: [t('paint_chain.lesson.match.text_1'), t('paint_chain.lesson.match.text_2')],
      labelled: true,
      createReference,
      fault: t('paint_chain.lesson.match.fault'),
      moral: t('paint_chain.lesson.match.moral'),
    },
    {
      title: t('paint_chain.lesson.columns.title'),
      text: [
        t('paint_chain.lesson.columns.text_1'),
        t('paint_chain.lesson.columns.text_2'),
        t('paint_chain.lesson.columns.text_3'),
      ],
      labelled: true,
      figure: reasonFigures.figure,
      createReference,
      fault: t('paint_chain.lesson.columns.fault'),
      moral: t('paint_chain.lesson.columns.moral'),
    },
    {
      title: t('paint_chain.lesson.rings.title'),
      text: [
        t('paint_chain.lesson.rings.text_1'),
        t('paint_chain.lesson.rings.text_2'),
        t('paint_chain.lesson.rings.text_3'),
      ],
      chart: chart(),
    },
    {
      title: t('paint_chain.lesson.final.title'),
      text: [t('paint_chain.lesson.final.text_1')],
      question: {
        ask: t('lesson.which_seat'),
        options: [t('seat.move_first'), t('seat.move_second')],
        answer: ({ winner }) => winner,
        nudge: t('paint_chain.lesson.final.nudge'),
        praise: t('paint_chain.lesson.final.praise'),
      },
      createReference,
      moral: t('paint_chain.lesson.final.moral'),
    },
  ],
});
