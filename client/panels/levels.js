/** @import { Kind, Level } from '../protocol.js' */
import { GAMES } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { segmented } from '../ui/forms.js';
import { remembered } from '../ui/storage.js';

/**
 * `opponent` is the bot as a sentence names it.
 * @type {Record<Level, () => { label: string, opponent: string, note: string }>}
 */
export const LEVEL_WORDS = {
  easy: () => ({
    label: t('level.easy.label'),
    opponent: t('level.easy.opponent'),
    note: t('level.easy.note'),
  }),
  medium: () => ({
    label: t('level.medium.label'),
    opponent: t('level.medium.opponent'),
    note: t('level.medium.note'),
  }),
  hard: () => ({
    label: t('level.hard.label'),
    opponent: t('level.hard.opponent'),
    note: t('level.hard.note'),
  }),
  perfect: () => ({
    label: t('level.perfect.label'),
    opponent: t('level.perfect.opponent'),
    note: t('level.perfect.note'),
  }),
};

const LEVELS = /** @type {Level[]} */ (Object.keys(LEVEL_WORDS));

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
    LEVELS.map((level) => [LEVEL_WORDS[level]().label, level]),
    chosen,
    choose,
  );
}
