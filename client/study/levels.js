/** @import { Level } from '../protocol.js' */
import { remembered } from '../state/storage.js';
import { segmented } from '../ui/forms.js';
import { capitalised } from '../ui/words.js';

/** @type {Record<Level, string>} */
export const LEVEL_NOTES = {
  easy: 'Guesses until the very end.',
  medium: 'Guesses early on, and finishes well.',
  hard: 'Slips only in the first few moves.',
  perfect: 'Never slips. Take the right seat, and don’t slip either.',
};

export const LEVELS = /** @type {Level[]} */ (Object.keys(LEVEL_NOTES));

export const NEVER_CHOOSES =
  'Against the perfect bot, Euclid’s losing seat never gets a choice: every move is forced.';

/** @param {string | null} text */
export function readLevel(text) {
  return LEVELS.find((level) => level === text);
}

/** The level last chosen in this browser. */
export function usualLevel() {
  return readLevel(remembered.get('level')) ?? 'easy';
}

/** @param {Level} level */
export function rememberLevel(level) {
  remembered.set('level', level);
}

/**
 * @param {string} legend
 * @param {Level} chosen
 * @param {(level: Level) => unknown} choose
 */
export function levelChoice(legend, chosen, choose) {
  return segmented(
    legend,
    LEVELS.map((level) => [capitalised(level), level]),
    chosen,
    choose,
  );
}
