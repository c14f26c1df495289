/** @import { Kind, Level } from '../protocol.js' */
import { GAMES } from '../games/index.js';
import { capitalised } from '../locales/format.js';
import { segmented } from '../ui/forms.js';
import { remembered } from '../ui/storage.js';

/** @type {Record<Level, string>} */
export const LEVEL_NOTES = {
  easy: 'Guesses until the very end.',
  medium: 'Guesses early on, and finishes well.',
  hard: 'Slips only in the first few moves.',
  perfect: 'Never slips. Take the right seat, and don’t slip either.',
};

export const LEVELS = /** @type {Level[]} */ (Object.keys(LEVEL_NOTES));

/**
 * What to tell a player whom this bot may leave nothing but forced moves.
 * @param {Kind} kind
 * @param {Level} [level]
 */
export function noChoiceWarning(kind, level) {
  return level === 'perfect' ? GAMES[kind].reasons.noChoiceWarning?.() : undefined;
}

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
