/** @import { Analysis, Reasons } from '../../protocol.js' */
/** @import { ChartStyle, Lesson, Line } from '../interface.js' */
import { GOLDEN_RATIO, ratioGauge } from './reasons.js';

/**
 * @param {[number, number]} sizes
 * @returns {Line}
 */
const piles = (...sizes) => ({ game: { kind: 'euclid', piles: sizes }, moves: [] });

/** @param {Reasons} reasons */
const gauge = (reasons) => reasons.kind === 'euclid' && ratioGauge(reasons);

const seatQuestion = () => ({
  ask: 'Which seat do you take?',
  options: ['Move first', 'Move second'],
  answer: (/** @type {Analysis} */ { winner }) => winner,
});

/** @returns {ChartStyle} */
const chart = () => ({
  legend: 'First pile across, second pile down',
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
  promise: 'From counting moves to the golden ratio.',
  steps: [
    {
      title: 'Empty a pile',
      text: [
        'On your turn, take the *smaller* pile’s amount from the *larger* pile: once, twice, or as often as it fits. Whoever empties a pile wins.',
        'The 21 is cut into blocks of 7. Choosing a block takes it and every block to its right. Win in one move.',
      ],
      line: piles(21, 7),
      fault:
        'You left some 7s, so the bot takes them all and wins. Choose the leftmost block to take all three.',
      moral:
        'When the smaller pile fits exactly, take everything. So never leave that for the bot.',
    },
    {
      title: 'Don’t be greedy',
      text: [
        'You can take 4 from 9 once or twice. Picture what each would leave.',
        'When the smaller pile fits only once, with some left over, there is just one move. It is *forced*. Leave the bot a forced move.',
      ],
      line: piles(9, 4),
      fault:
        'That left 4 and 1. A pile of 1 fits exactly into anything, so the bot empties the other. Try taking less.',
      moral: 'The bot had no say at all. A forced move is one that you chose for it.',
    },
    {
      title: 'Only two moves matter',
      text: [
        'Now there are four moves, but you can ignore two of them. If you leave two whole blocks or more, *the bot* gets the choice.',
        'So take *the most* that you can, or *one fewer*. One of the two always wins. Which is it this time?',
      ],
      line: piles(19, 4),
      fault:
        'Now the next real choice is the bot’s. Try the most: what is left, and what must the bot do with it?',
      moral:
        'After “one fewer”, the bot is forced to make the piles that “the most” would have. So you decide who faces them. Whoever has a choice can win.',
    },
    {
      title: 'Count the forced moves',
      text: [
        'You want the next choice to be yours too. Imagine taking the most, then count the forced moves until someone has a choice or can empty a pile.',
        'If the count is *odd*, the turn comes back to you: take the most. If it is *even*, take one fewer, which adds one forced move.',
      ],
      line: piles(25, 7),
      question: {
        ask: 'Taking the most leaves 4 and 7. How many forced moves follow?',
        options: ['0', '1', '2', '3'],
        answer: ({ reasons }) => (reasons.kind === 'euclid' ? reasons.forced_after_most : null),
        nudge: 'Not that. Take 4 from 7, and keep going while the smaller pile fits only once.',
        praise: 'Yes: to 4 and 3, then to 1 and 3. Two is even, so now play the winning move.',
      },
      fault:
        'The count was even, so the most hands the next choice to the bot, and taking too few does so at once. Take exactly one fewer than the most.',
      moral: 'Odd: the most. Even: one fewer. Remember that zero is even.',
    },
    {
      title: 'Keep control',
      text: [
        'This game has three choices in it, and one slip gives away all the rest. Count afresh at each: odd, the most; even, one fewer.',
      ],
      line: piles(45, 19),
      fault:
        'That hands the next choice to the bot. Imagine taking the most, and count the forced moves that follow. There may be none, which is even.',
      moral: 'The bot never had a choice. Counting always works, but there is a short cut.',
    },
    {
      title: 'The golden short cut',
      text: [
        'Divide the larger pile by the smaller, and compare with the *golden ratio*, φ ≈ 1.618. (Say “fie”.)',
        'Leave unequal piles with a ratio *below φ*, and you win. Here the most leaves 19 and 16, and one fewer leaves 35 and 19. Which ratio is below φ?',
      ],
      line: piles(73, 19),
      figure: gauge,
      fault:
        'Look at the gauge: you did not leave the ratio below φ. Leave piles that are closer in size. The larger must be less than about 1.6 times the smaller.',
      moral: 'No counting: just leave the piles close together.',
    },
    {
      title: 'Why 1.618?',
      text: [
        'Below φ the smaller pile fits only once, so the move is forced. It turns a ratio r into 1\u00a0÷\u00a0(r\u00a0−\u00a01): for example, 1.5 becomes 2.',
        'φ is the one ratio that this leaves unchanged: *1\u00a0÷\u00a0(φ\u00a0−\u00a01)\u00a0=\u00a0φ*. Anything below it is thrown above it. Watch the needle swing as you play.',
      ],
      line: piles(31, 22),
      question: {
        ...seatQuestion(),
        nudge: 'Look at the gauge. Below φ, the player to move loses. Do you want that to be you?',
        praise:
          'Right. The bot starts below φ, so it must hand you a ratio above. Send it back below.',
      },
      figure: gauge,
      fault:
        'That did not leave the ratio below φ. Of the most and one fewer, choose the one that leaves the piles closer in size.',
      moral: 'Below, above, below, above. Only the player above φ ever gets to empty a pile.',
    },
    {
      title: 'The losing wedge',
      text: [
        'Each dot is a pair of piles. The hollow ones are lost for the player to move, and they fill a wedge between two lines, where one pile is exactly φ times the other.',
        'The diagonal is the exception, since equal piles win at once. To win a game, always move into the wedge.',
        'Choose any pair to open it on the analysis board.',
      ],
      chart: chart(),
    },
    {
      title: 'Beat the perfect bot',
      text: [
        'A whole game with no gauge, against a bot that never slips. You choose who starts. Count or divide, whichever you like.',
      ],
      line: piles(63, 46),
      question: {
        ...seatQuestion(),
        nudge: 'Think again. Is 63 ÷ 46 above or below 1.618?',
        praise: 'Right. 63 ÷ 46 is about 1.37, so the bot starts inside the wedge. Keep it there.',
      },
      moral: 'You beat a perfect player, and it was not luck.',
    },
  ],
});
