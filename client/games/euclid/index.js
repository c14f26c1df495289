/** @import { GameModule } from '../interface.js' */
import { number } from '../../locales/format.js';
import { pilesLayout } from './board.js';
import { reasonFigures } from './reasons.js';
import { rules } from './rules.js';

const LARGEST_PILE = 1e15;

/** @type {GameModule} */
export const euclid = {
  name: () => 'Euclid',
  motto: () => 'Leave them nothing.',
  explanation: () =>
    'Take turns to subtract the smaller pile from the larger, as many times as you like. ' +
    'Whoever empties a pile wins.',
  example: {
    game: { kind: 'euclid', piles: [25, 7] },
    moves: [],
    preview: { multiple: 2 },
    caption: () => '25 − 2 × 7 = 11',
  },
  sizes: [
    { label: () => 'First pile', initial: 45 },
    { label: () => 'Second pile', initial: 19 },
  ],
  fromSizes([first = 0, second = 0]) {
    const fits = [first, second].every((pile) => pile >= 1 && pile <= LARGEST_PILE);
    if (!fits) return `A pile holds 1 to ${number(LARGEST_PILE)}.`;
    return { kind: 'euclid', piles: [first, second] };
  },
  rules,
  layout: pilesLayout,
  reasons: reasonFigures,
  loadLesson: async () => (await import('./lesson.js')).lesson(),
  stylesheet: new URL('style.css', import.meta.url),
};
