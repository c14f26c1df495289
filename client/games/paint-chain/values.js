// The table of what each length of row is worth.

/** @import { Child } from '../../ui/dom.js' */
/** @import { Line } from '../interface.js' */
import { t } from '../../locales/catalogue.js';
import { createAnalyst } from '../../state/analyses.js';
import { h } from '../../ui/dom.js';
import { retrying } from '../../ui/parts.js';

/** Even the longest of them fit on one ring, with their moves between. */
const ROWS_A_RING = 9;

/**
 * A ring whose rows have these lengths, with one move between each and the next.
 * @param {number} paint
 * @param {number[]} lengths
 * @returns {Line}
 */
function ringOfRows(paint, lengths) {
  let beads = 0;
  const starts = lengths.map((length) => {
    beads += paint + length;
    return beads - length - paint;
  });
  const moves = starts.map((start) => ({ start }));
  return { game: { kind: 'paint_chain', beads, paint }, moves };
}

/**
 * The server gives the values of the rows in a position, so it is asked about rings that hold a row
 * of every length.
 * @param {number} paint
 * @param {number} longest
 * @param {AbortSignal} signal
 * @returns {() => Child}
 */
export function createValueTable(paint, longest, signal) {
  const lengths = Array.from({ length: longest - paint + 1 }, (_, index) => paint + index);
  const answers = lengths
    .filter((_, index) => index % ROWS_A_RING === 0)
    .map((first) => {
      const analyst = createAnalyst(signal);
      analyst.ask(ringOfRows(paint, lengths.slice(first - paint, first - paint + ROWS_A_RING)));
      return analyst;
    });
  return () => {
    const rows = answers
      .flatMap(({ analysis }) =>
        analysis?.reasons.kind === 'paint_chain' ? analysis.reasons.rows : [],
      )
      .sort((a, b) => a.length - b.length);
    return h(
      'div',
      null,
      h('p.hint', null, t('paint_chain.values.legend')),
      h(
        'dl.values',
        null,
        rows.map(({ length, value }) =>
          h('div', null, h('dt', null, length), h('dd', null, value)),
        ),
      ),
      retrying(answers.find(({ problem }) => problem)?.problem),
    );
  };
}
