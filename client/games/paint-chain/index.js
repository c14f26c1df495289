/** @import { GameModule } from '../interface.js' */
import { t } from '../../locales/catalogue.js';
import { ringLayout } from './board.js';
import { reasonFigures } from './reasons.js';
import { rules } from './rules.js';

const MOST_BEADS = 1000;

/** @type {GameModule} */
export const paintChain = {
  name: () => t('paint_chain.name'),
  rule: () => t('paint_chain.rule'),
  howToMove: (byTouch) => (byTouch ? t('paint_chain.how_to_tap') : t('paint_chain.how_to_click')),
  whyDealt: () => t('paint_chain.why_dealt'),
  explanation: () => t('paint_chain.explanation'),
  example: {
    game: { kind: 'paint_chain', beads: 17, paint: 3 },
    moves: [{ start: 12 }, { start: 16 }],
    preview: { start: 5 },
    caption: () => t('paint_chain.board.task', { count: 3 }),
  },
  sizes: [
    { label: () => t('paint_chain.beads'), initial: 23 },
    { label: () => t('paint_chain.painted_each_move'), initial: 2 },
  ],
  fromSizes([beads = 0, paint = 0]) {
    if (beads < 1 || beads > MOST_BEADS) return t('paint_chain.bad_beads', { most: MOST_BEADS });
    if (paint < 1 || paint > beads) return t('paint_chain.bad_paint', { count: beads });
    return { kind: 'paint_chain', beads, paint };
  },
  rules,
  layout: ringLayout,
  reasons: reasonFigures,
  loadLesson: async () => (await import('./lesson.js')).lesson,
  stylesheet: new URL('style.css', import.meta.url),
};
