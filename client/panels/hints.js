// Help in steps: who wins, the idea, the move. It starts afresh with every position.

/** @import { Line, Scene } from '../games/interface.js' */
import { fromServer, sentenceGap, t } from '../locales/catalogue.js';
import { createAnalyst, lineKey } from '../state/analyses.js';
import { unaidedMatch } from '../state/fair-play.js';
import { notifyFailure } from '../ui/announce.js';
import { h } from '../ui/dom.js';
import { button, retrying } from '../ui/parts.js';
import { oneAtATime } from '../ui/taps.js';
import { withheld } from './withheld.js';

const stepWords = () => [
  { title: t('hints.who_wins'), ask: t('hints.ask_who_wins') },
  { title: t('hints.idea'), ask: t('hints.ask_idea') },
  { title: t('hints.move'), ask: t('hints.ask_move') },
];

/**
 * @typedef {object} Terms
 * @property {number} [skipped] Leaves out the first steps.
 * @property {(line: Line) => unknown} [onHelp] Comes before each step. If it fails, none is shown.
 * @property {(proceed: () => unknown) => unknown} [confirm] May ask first.
 * @property {() => boolean} [areOff]
 */

/**
 * Both functions take the line on the board, or null while it is not the player's turn.
 * @param {AbortSignal} signal
 * @param {Terms} [terms]
 */
export function createHints(signal, terms = {}) {
  const { skipped = 0, onHelp, confirm = (proceed) => proceed(), areOff } = terms;
  const analyst = createAnalyst(signal);
  let asked = { key: '', steps: skipped };

  /** @param {Line | null} line */
  function reveal(line) {
    const steps = line && lineKey(line) === asked.key ? asked.steps : skipped;
    return {
      steps,
      ...(line && steps > skipped ? analyst : { analysis: null, problem: null }),
    };
  }

  const take = oneAtATime(async (/** @type {Line} */ line, /** @type {number} */ steps) => {
    try {
      await onHelp?.(line);
    } catch (error) {
      return notifyFailure(error);
    }
    asked = { key: lineKey(line), steps };
    analyst.ask(line);
  });

  return {
    /**
     * @param {Line | null} line
     * @returns {Partial<Scene>}
     */
    scene(line) {
      const { steps, analysis } = reveal(line);
      if (!analysis?.hints) return {};
      // Of the first steps, only the rows' values are about anything on the board.
      const [first] = analysis.hints.sentences[steps - 1] ?? [];
      if (steps < stepWords().length) return first?.args.lengths ? { about: first } : {};
      const { move } = analysis.hints;
      return {
        about: analysis.winner === analysis.turn ? first : undefined,
        preview: move,
        marks: analysis.winner === analysis.turn ? [{ move, wins: true }] : [],
      };
    },

    /** @param {Line | null} line */
    draw(line) {
      if (areOff?.()) return h('p.hint', null, t('error.hints_off'));
      if (unaidedMatch()) return withheld();
      const { steps, analysis, problem } = reveal(line);
      const next = stepWords()[steps];
      const ask = () => line && next && confirm(() => take(line, steps + 1));
      const hints = analysis?.hints;
      const told = stepWords().map(({ title }, index) => ({
        title,
        text: hints && fromServer(hints.sentences[index], hints.steps[index] ?? ''),
      }));
      return h(
        'section.hints',
        { 'aria-label': t('hints.label') },
        button(next?.ask ?? t('hints.no_more'), ask, {
          icon: 'bulb',
          'aria-disabled': !line || !next,
        }),
        h(
          'div.told',
          { 'aria-live': 'polite' },
          told
            .slice(skipped, steps)
            .map(
              ({ title, text }) =>
                text && h('p', { key: title }, h('strong', null, title), sentenceGap(), text),
            ),
        ),
        retrying(problem),
      );
    },
  };
}
