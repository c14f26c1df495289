// The numbers behind a verdict: the rows' values, as the server sent them.

/** @import { RingReasons } from '../../protocol.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { ReasonFigures } from '../interface.js' */
/** @import { Ring, RingGame } from './rules.js' */
import { t } from '../../locales/catalogue.js';
import { h } from '../../ui/dom.js';
import { legalStarts, rowsOf } from './rules.js';
import { createValueTable } from './values.js';

const MOST_ROWS = 12;
/** On a finer ring, crosses would run together and hide the ticks. */
const MOST_BEADS_CROSSED = 150;
const LONGEST_LISTED = 60;

/**
 * The rows' values in binary, one under another.
 * @param {RingReasons} reasons
 */
function valueStack({ rows, xor }) {
  if (rows.length === 0) return null;
  const bits = Math.max(3, ...rows.map(({ value }) => value.toString(2).length));
  const coins = Array.from({ length: bits }, (_, index) => 2 ** (bits - 1 - index));
  const listed = [...rows].sort((a, b) => b.length - a.length).slice(0, MOST_ROWS);
  const hidden = rows.length - listed.length;
  const heads = [
    t('paint_chain.stack.row'),
    t('paint_chain.stack.value'),
    ...coins.map((coin) => t('paint_chain.stack.column', { coin })),
  ];
  return h(
    'table.stack',
    { 'aria-label': t('paint_chain.stack.label') },
    h(
      'thead',
      null,
      h(
        'tr',
        null,
        heads.map((head) => h('th', { scope: 'col' }, head)),
      ),
    ),
    h(
      'tbody',
      null,
      listed.map(({ length, value, twin }) =>
        h(
          'tr',
          null,
          h(
            'th',
            { scope: 'row' },
            length,
            twin !== null && h('span.tag', null, t('paint_chain.stack.twin')),
          ),
          h('td', null, value),
          coins.map((coin) =>
            h('td', null, h('span.bit', { class: { one: value & coin } }, value & coin ? 1 : 0)),
          ),
        ),
      ),
      hidden > 0 &&
        h(
          'tr',
          null,
          h('td.hint', { colspan: heads.length }, t('paint_chain.stack.more', { count: hidden })),
        ),
    ),
    h(
      'tfoot',
      null,
      h(
        'tr',
        null,
        h(
          'th',
          { scope: 'row' },
          xor === 0 ? t('paint_chain.stack.balanced') : t('paint_chain.stack.unbalanced'),
        ),
        h('td', null, t('paint_chain.stack.xor', { xor })),
        coins.map((coin) =>
          h(
            'td',
            { class: { odd: xor & coin } },
            xor & coin ? t('paint_chain.stack.odd') : t('paint_chain.stack.even'),
          ),
        ),
      ),
    ),
  );
}

/**
 * The table of values, folded away until it is wanted. Only rings with short moves have one.
 * @param {RingGame} game
 * @param {Ring} position
 * @param {AbortSignal} signal
 */
function createReference({ beads, paint }, { ring }, signal) {
  const lengths = rowsOf(ring).map(({ length }) => length);
  const longest = Math.min(LONGEST_LISTED, beads - paint, Math.max(0, ...lengths));
  if (longest < 2 * paint) return null;
  /** @type {(() => Child) | undefined} */
  let table;
  const ontoggle = () => {
    table ??= createValueTable(paint, longest, signal);
  };
  return () =>
    h('details', { ontoggle }, h('summary', null, t('paint_chain.values.title')), table?.());
}

/** @type {ReasonFigures} */
export const reasonFigures = {
  figure: (/** @type {{ kind: 'paint_chain' } & RingReasons} */ reasons) => valueStack(reasons),
  markable(/** @type {RingGame} */ game, { position }) {
    const { ring } = /** @type {Ring} */ (position);
    const starts = game.beads <= MOST_BEADS_CROSSED ? legalStarts(game, ring) : [];
    return starts.map((start) => ({ start }));
  },
  lessonPrompt: () => t('paint_chain.lesson_prompt'),
  createReference,
  leads: [
    'explain.ring.way_',
    'comment.ring.win_',
    'explain.ring.twins',
    'explain.ring.unequal_twins',
    'explain.ring.opening_',
    'explain.ring.worth',
    'explain.ring.balanced',
    'explain.ring.',
  ],
  mistakes: {
    missed_the_end: () => t('mistake.missed_the_end'),
    missed_twin: () => t('mistake.missed_twin'),
    missed_disguised_twin: () => t('mistake.missed_disguised_twin'),
    left_unbalanced: () => t('mistake.left_unbalanced'),
  },
  // A won position leads with its move, so these lead only where it is lost.
  asLead: {
    'explain.ring.twins': () => t('paint_chain.lead.twins'),
    'explain.ring.unequal_twins': () => t('paint_chain.lead.unequal_twins'),
    'explain.ring.worth': ({ count = 0, lengths = [], values = [] }) =>
      t('paint_chain.lead.worth', { count, lengths, values }),
    'explain.ring.balanced': () => t('paint_chain.lead.balanced'),
    'explain.ring.opening_wins': () => t('paint_chain.lead.opening_wins'),
    'explain.ring.opening_loses': ({ value = 0 }) => t('paint_chain.lead.opening_loses', { value }),
    'explain.ring.opening_is_halved': () => t('paint_chain.lead.opening_is_halved'),
    'explain.ring.opening_leaves_one': () => t('paint_chain.lead.opening_leaves_one'),
  },
};
