/** @import { GameModule } from '../interface.js' */
import { number, plural } from '../../locales/format.js';
import { ringLayout } from './board.js';
import { reasonFigures } from './reasons.js';
import { rules } from './rules.js';

const MOST_BEADS = 1000;

/** @type {GameModule} */
export const paintChain = {
  name: () => 'Paint Chain',
  motto: () => 'Leave them no room.',
  explanation: () =>
    'Take turns to paint a set number of neighbouring beads on the ring. ' +
    'Whoever leaves no room for another move wins.',
  example: {
    game: { kind: 'paint_chain', beads: 17, paint: 3 },
    moves: [{ start: 12 }, { start: 16 }],
    preview: { start: 5 },
    caption: () => 'Paint 3',
  },
  sizes: [
    { label: () => 'Beads', initial: 23 },
    { label: () => 'Painted each move', initial: 2 },
  ],
  fromSizes([beads = 0, paint = 0]) {
    if (beads < 1 || beads > MOST_BEADS) return `A ring has 1 to ${number(MOST_BEADS)} beads.`;
    if (paint < 1 || paint > beads) return `A move paints 1 to ${plural(beads, 'bead')}.`;
    return { kind: 'paint_chain', beads, paint };
  },
  rules,
  layout: ringLayout,
  reasons: reasonFigures,
  loadLesson: async () => (await import('./lesson.js')).lesson(),
  stylesheet: new URL('style.css', import.meta.url),
};
