// The numbers behind a verdict, as figures. They only lay out what the server sent.

/** @import { Analysis, PileReasons, RingReasons } from '../protocol.js' */
/** @import { Scene } from '../boards/board.js' */
/** @import { Child } from '../ui/dom.js' */
import { h } from '../ui/dom.js';
import { number, plural } from '../ui/words.js';

export const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
const GAUGE_END = 3;
const MOST_ROWS = 12;
const MOST_STEPS = 6;

/**
 * Labels each row on the ring with its length and, in brackets, its value.
 * @param {Analysis | null} analysis
 * @returns {Partial<Scene>}
 */
export function valueLabels(analysis) {
  if (analysis?.reasons.kind !== 'paint_chain') return {};
  const values = new Map(analysis.reasons.rows.map(({ length, value }) => [length, value]));
  return { rowLabel: ({ length }) => `${length} (${values.get(length) ?? 0})` };
}

/**
 * @param {Analysis} analysis
 * @returns {Child}
 */
export function reasonsFigure({ reasons, turn }) {
  if (turn === null) return null;
  return reasons.kind === 'euclid'
    ? [ratioGauge(reasons), forcedLine(reasons)]
    : valueStack(reasons);
}

/**
 * The rows' values in binary, one under another.
 * @param {RingReasons} reasons
 */
export function valueStack({ rows, xor }) {
  if (rows.length === 0) return null;
  const bits = Math.max(3, ...rows.map(({ value }) => value.toString(2).length));
  const coins = Array.from({ length: bits }, (_, index) => 2 ** (bits - 1 - index));
  const listed = rows.toSorted((a, b) => b.length - a.length).slice(0, MOST_ROWS);
  const hidden = rows.length - listed.length;
  const heads = ['Row', 'Value', ...coins.map((coin) => `${coin}s`)];
  return h(
    'table.stack',
    { 'aria-label': 'The rows’ values in binary' },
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
          h('th', { scope: 'row' }, length, twin !== null && h('span.tag', null, 'twin')),
          h('td', null, value),
          coins.map((coin) =>
            h('td', null, h('span.bit', { class: { one: value & coin } }, value & coin ? 1 : 0)),
          ),
        ),
      ),
      hidden > 0 &&
        h('tr', null, h('td.hint', { colspan: heads.length }, `and ${plural(hidden, 'more row')}`)),
    ),
    h(
      'tfoot',
      null,
      h(
        'tr',
        null,
        h('th', { scope: 'row' }, xor === 0 ? 'Balanced' : 'Unbalanced'),
        h('td', null, `xor ${xor}`),
        coins.map((coin) => h('td', { class: { odd: xor & coin } }, xor & coin ? 'odd' : 'even')),
      ),
    ),
  );
}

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
