/** @import { GameModule } from '../interface.js' */
import { t } from '../../locales/catalogue.js';
import { pilesLayout } from './board.js';
import { reasonFigures } from './reasons.js';
import { rules } from './rules.js';

const LARGEST_PILE = 1e15;

/** @type {GameModule} */
export const euclid = {
  name: () => t('euclid.name'),
  rule: () => t('euclid.rule'),
  howToMove: (byTouch) => (byTouch ? t('euclid.how_to_tap') : t('euclid.how_to_click')),
  explanation: () => t('euclid.explanation'),
  example: {
    game: { kind: 'euclid', piles: [25, 7] },
    moves: [],
    preview: { multiple: 2 },
    caption: () => '25 − 2 × 7 = 11',
  },
  sizes: [
    { label: () => t('euclid.first_pile'), initial: 45 },
    { label: () => t('euclid.second_pile'), initial: 19 },
  ],
  fromSizes([first = 0, second = 0]) {
    const fits = [first, second].every((pile) => pile >= 1 && pile <= LARGEST_PILE);
    if (!fits) return t('euclid.bad_pile', { most: LARGEST_PILE });
    return { kind: 'euclid', piles: [first, second] };
  },
  rules,
  layout: pilesLayout,
  reasons: reasonFigures,
  loadLesson: async () => (await import('./lesson.js')).lesson,
  stylesheet: new URL('style.css', import.meta.url),
};
