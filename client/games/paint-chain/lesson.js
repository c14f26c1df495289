/** @import { Analysis, RingReasons } from '../../protocol.js' */
/** @import { ChartStyle, Lesson, Probed } from '../interface.js' */
/** @import { Paint, Ring } from './rules.js' */
import { capitalised } from '../../locales/format.js';
import { reasonFigures } from './reasons.js';
import { leaves } from './rules.js';
import { createValueTable, ringOfRows } from './values.js';

/** The whole lesson paints three, so that one table of values serves it all. */
const PAINT = 3;
/** The longest row that the lesson's rings can have. */
const LONGEST_ROW = 20;
const NARROW = 480;

/** @param {number[]} lengths */
const rows = (...lengths) => ringOfRows(PAINT, lengths);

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
function probe({ ring }, { start }, { xor }) {
  const left = leaves({ kind: 'paint_chain', beads: ring.length, paint: PAINT }, ring, start);
  return {
    outcome: capitalised(left),
    value: `worth ${xor}`,
    spoken: `That ${left}, worth ${xor}.`,
  };
}

/** @returns {ChartStyle} */
const chart = () => ({
  legend: 'Beads across, paint down',
  initial: { x: 23, y: 2 },
  // The rarer seat is drawn larger, since its pattern is the point.
  radii: [0.38, 0.2],
  across: (width) => (width < NARROW ? 20 : 30),
});

/** @returns {Lesson} */
export const lesson = () => ({
  promise: 'From copying to a trick with binary.',
  steps: [
    {
      title: 'Make the last move',
      text: [
        'You and the bot take turns to paint *three beads in a row*. Painted beads stay painted. Whoever has no room to paint loses.',
        'Seven beads are left. Paint three of them so that the bot cannot move. Click where you want to paint, or tap there and press Paint.',
      ],
      line: rows(7),
      fault:
        'You left three unpainted beads side by side, so the bot paints them and moves last. Try cutting the row into pieces that are too short.',
      moral: 'Pieces that are too short to paint are out of the game, so they shrink to dots.',
    },
    {
      title: 'Be a copycat',
      text: [
        'A stretch of unpainted beads is a *row*. These two rows are the same length: they are *twins*.',
        'The bot goes first. Whatever it does in one row, do the same in the other.',
      ],
      line: rows(9, 9),
      fault:
        'The rows no longer match. Look at the pieces that the bot left in its row, and leave pieces of the same lengths in the twin.',
      moral: 'If the bot has a move, you have its copy. So you can never be the one who runs out.',
    },
    {
      title: 'Make your own twins',
      text: [
        'Whoever is handed twins loses. So hand them to the bot.',
        'Here is one row of 15, and it is your move. Turn it into twins, then copy to the end.',
      ],
      line: rows(15),
      fault:
        'Those rows don’t match. Painting 3 of the 15 beads leaves 12, so share them out equally. After that, copy each move of the bot’s in the twin row.',
      moral: 'Paint the exact middle, then copy. It works on any odd row when you paint 3.',
    },
    {
      title: 'Twins in disguise',
      text: [
        'A row of 3, 4 or 5 has room for *just one move*. They look different, but they play the same, so any two of them count as twins.',
        'Cut the row of 10 so that the row of 4 gets a twin, and nothing else can be painted.',
      ],
      line: rows(4, 10),
      fault:
        'You want exactly two moves left: one for the bot, then one for you. Cut the 10 into a piece with room for one move and a piece that is too short.',
      moral: 'Rows can play alike without looking alike. Next, a number that says when they do.',
    },
    {
      title: 'Every row has a value',
      text: [
        'Twins won’t always be on offer, so give each row a score. A row too short to paint is *worth 0*. For any other, list the values that its moves can leave: it is worth *the smallest number missing from that list*.',
        'A row of 3, 4 or 5 can only leave scraps, worth 0. The first number missing is 1, so it is worth 1. Now try each move in this row of 6.',
      ],
      line: rows(6),
      probe,
      question: {
        ask: 'What is a row of 6 worth?',
        options: VALUES,
        answer: worth,
        nudge:
          'Not that. Try every move, then count up from 0 to the first number that none of them leaves.',
        praise: 'Yes. You can leave 0 or 1, but never 2. So it is worth 2.',
      },
    },
    {
      title: 'Zero is a trap',
      text: [
        'Longer does not always mean worth more. Use the same rule on a row of 8: try its moves, and find the smallest number missing from the list.',
      ],
      line: rows(8),
      probe,
      question: {
        ask: 'What is a row of 8 worth?',
        options: VALUES,
        answer: worth,
        nudge: 'Not that. Start counting at 0: does any move leave 0?',
        praise:
          'Yes. No move leaves 0, so the row is worth 0, and whoever must move in it loses. Your aim is always to hand the bot a 0.',
      },
    },
    {
      title: 'Match the values',
      text: [
        'Two rows of *equal value* are as good as twins. Any move changes a row’s value, and a row can be cut down to any smaller value. So the bot must break the match, and you can always mend it.',
        'These rows are worth 2 and 3, as the brackets show. Use the table to make them equal.',
      ],
      line: rows(7, 9),
      labelled: true,
      createReference,
      fault:
        'The values don’t match now, so the bot can match them. Cut the row that is worth more down to the value of the other. Painting at its end keeps it in one piece.',
      moral: 'Equal values cancel out, just as twins do. But what about three rows?',
    },
    {
      title: 'Balance the columns',
      text: [
        'Pay each value in coins of 4, 2 and 1, never the same coin twice: 3 is 2 + 1. That is *binary*. Now make twins of the coins: leave an *even number in every column*.',
        'Any move by the bot breaks that balance, and you can always restore it. The end is all 0s, which is balanced, so the last move is yours.',
        'Here the 1 and the 2 need a 3 to balance them. Cut the row of 15 down to a row worth 3, plus scraps.',
      ],
      line: rows(4, 6, 15),
      labelled: true,
      figure: reasonFigures.figure,
      createReference,
      fault:
        'A column is odd, so the bot can take the balance. Find the leftmost odd column before you move, and cut a row that has a coin there. Both pieces of a cut row count.',
      moral:
        'That is the whole secret. Adding columns this way is called xor, and you win by leaving xor 0.',
    },
    {
      title: 'Who wins each ring',
      text: [
        'Every first move turns the ring into one row. If that row is worth 0, the first player wins. Otherwise the second does.',
        'Here is the answer for every small ring. See how seldom going first is good. Can you explain the top line, or why long even rings go to the second player?',
        'Choose any ring to open it on the analysis board.',
      ],
      chart: chart(),
    },
    {
      title: 'Beat the perfect bot',
      text: [
        'A whole game on 23 beads, against a bot that never slips. You choose who starts. The table is all that you need.',
      ],
      line: { game: { kind: 'paint_chain', beads: 23, paint: PAINT }, moves: [] },
      question: {
        ask: 'Which seat do you take?',
        options: ['Move first', 'Move second'],
        answer: ({ winner }) => winner,
        nudge: 'Think again. Any first move leaves a row of 20. Is that worth 0?',
        praise:
          'Right. The bot must leave you a row of 20, worth 2. Cut it into two pieces of equal value.',
      },
      createReference,
      moral: 'You beat a perfect player, and it was not luck.',
    },
  ],
});
