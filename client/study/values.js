// The table of what each length of row is worth.

/** @import { Game } from '../protocol.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Line } from './line.js' */
import { h } from '../ui/dom.js';
import { createAnalyst } from './analyst.js';

const LONGEST_LISTED = 60;
/** Even the longest of them fit on one ring, with their moves between. */
const ROWS_A_RING = 9;

/**
 * A ring whose rows have these lengths, with one move between each and the next.
 * @param {number} paint
 * @param {number[]} lengths
 * @returns {Line}
 */
export function ringOfRows(paint, lengths) {
  let beads = 0;
  const starts = lengths.map((length) => {
    beads += paint + length;
    return beads - length - paint;
  });
  // Turned back a bead, which centres a first move of three at the top.
  const moves = starts.map((start) => ({ start: (start + beads - 1) % beads }));
  return { game: { kind: 'paint_chain', beads, paint }, moves };
}

/**
 * The server gives the values of the rows in a position, so it is asked about rings that hold a row
 * of every length.
 * @param {number} paint
 * @param {number} longest
 * @returns {() => Child}
 */
export function createValueTable(paint, longest) {
  const lengths = Array.from({ length: longest - paint + 1 }, (_, index) => paint + index);
  const samples = lengths
    .filter((_, index) => index % ROWS_A_RING === 0)
    .map((first) => ({
      ring: ringOfRows(paint, lengths.slice(first - paint, first - paint + ROWS_A_RING)),
      analyst: createAnalyst(),
    }));
  return () => {
    const answers = samples.map(({ ring, analyst }) => analyst(ring));
    const rows = answers
      .flatMap(({ analysis }) =>
        analysis?.reasons.kind === 'paint_chain' ? analysis.reasons.rows : [],
      )
      .sort((a, b) => a.length - b.length);
    return h(
      'div',
      null,
      h('p.hint', null, 'Each length of row, over its value. Shorter rows are worth 0.'),
      h(
        'dl.values',
        null,
        rows.map(({ length, value }) =>
          h('div', null, h('dt', null, length), h('dd', null, value)),
        ),
      ),
      answers.find(({ problem }) => problem)?.problem,
    );
  };
}

/**
 * A game's table, folded away until it is wanted. Only rings with short moves have one.
 * @param {Game} game
 * @returns {() => Child}
 */
export function createCrib(game) {
  if (game.kind !== 'paint_chain') return () => null;
  const longest = Math.min(LONGEST_LISTED, game.beads - game.paint);
  if (longest < 2 * game.paint) return () => null;
  const table = createValueTable(game.paint, longest);
  let isOpen = false;
  /** @param {{ target: HTMLDetailsElement }} event */
  const ontoggle = ({ target }) => {
    isOpen = target.open;
  };
  return () =>
    h(
      'details',
      { open: isOpen, ontoggle },
      h('summary', null, 'Table of values'),
      isOpen && table(),
    );
}
