// Help in steps: who wins, the idea, the move. It starts afresh with every position.

/** @import { Line, Scene } from '../games/interface.js' */
import { fromServer, t } from '../locales/catalogue.js';
import { createAnalyst, lineKey } from '../state/analyses.js';
import { h } from '../ui/dom.js';
import { button, retrying } from '../ui/parts.js';

const stepWords = () => [
  { title: t('hints.who_wins'), ask: t('hints.ask_who_wins') },
  { title: t('hints.idea'), ask: t('hints.ask_idea') },
  { title: t('hints.move'), ask: t('hints.ask_move') },
];

/**
 * Both functions take the line on the board, or null while it is not the player's turn.
 * @param {AbortSignal} signal
 * @param {{ skipped?: number, onHelp?: () => void }} [options] `skipped` leaves out the first steps.
 */
export function createHints(signal, { skipped = 0, onHelp } = {}) {
  const analyst = createAnalyst(signal);
  const words = stepWords();
  let asked = { key: '', steps: skipped };

  /** @param {Line | null} line */
  function reveal(line) {
    const steps = line && lineKey(line) === asked.key ? asked.steps : skipped;
    return {
      steps,
      ...(line && steps > skipped ? analyst : { analysis: null, problem: null }),
    };
  }

  return {
    /**
     * @param {Line | null} line
     * @returns {Partial<Scene>}
     */
    scene(line) {
      const { steps, analysis } = reveal(line);
      if (steps < words.length || !analysis?.hints) return {};
      const { move } = analysis.hints;
      return {
        preview: move,
        marks: analysis.winner === analysis.turn ? [{ move, wins: true }] : [],
      };
    },

    /** @param {Line | null} line */
    draw(line) {
      const { steps, analysis, problem } = reveal(line);
      const next = words[steps];
      const ask = () => {
        if (!line || !next) return;
        asked = { key: lineKey(line), steps: steps + 1 };
        analyst.ask(line);
        onHelp?.();
      };
      const hints = analysis?.hints;
      const told = words.map(({ title }, index) => ({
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
                text && h('p', { key: title }, h('strong', null, title), ' ', text),
            ),
        ),
        retrying(problem),
      );
    },
  };
}
