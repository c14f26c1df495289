/** @import { Kind } from '../../protocol.js' */
import { t } from '../../locales/catalogue.js';
import { DIFFICULTIES } from '../../state/difficulty.js';
import { ownProgress, restOfDay } from '../../state/progress.js';
import { h } from '../../ui/dom.js';
import { navigate } from '../../ui/router.js';

/** When the next puzzles of the day come. "Tomorrow" is true only where midnight is UTC's. */
export function whenNextDaily() {
  const minutes = Math.max(1, Math.ceil(restOfDay() / 60_000));
  const words = new Intl.RelativeTimeFormat(t('format.locale'));
  return minutes < 60
    ? words.format(minutes, 'minute')
    : words.format(Math.round(minutes / 60), 'hour');
}

/**
 * Goes to a puzzle that is almost surely new. Its seed is in its address, short enough to read out.
 * @param {Kind} kind
 * @param {number} difficulty
 */
export function nextPuzzle(kind, difficulty) {
  navigate(`/puzzles/${kind}/${difficulty}/${Math.floor(Math.random() * 1e6)}`);
}

/**
 * A button for each difficulty, which starts a new puzzle.
 * @param {Kind} kind
 * @param {number} [current]
 */
export function difficultyButtons(kind, current) {
  return h(
    'div.difficulties',
    { role: 'group', 'aria-label': t('puzzles.new') },
    h('p.eyebrow', null, t('puzzles.new_by_difficulty')),
    DIFFICULTIES.map((difficulty) =>
      h(
        'button',
        {
          type: 'button',
          'aria-label': t('puzzles.difficulty', { difficulty }),
          'aria-current': difficulty === current ? 'true' : null,
          onclick: () => nextPuzzle(kind, difficulty),
        },
        h('strong', null, difficulty),
        h(
          'span.pips',
          null,
          DIFFICULTIES.slice(0, difficulty).map(() => h('i')),
        ),
      ),
    ),
  );
}

/** @param {boolean} [withDays] */
export function streakBoard(withDays = false) {
  const own = ownProgress();
  /**
   * @param {string} label
   * @param {number} [value]
   */
  const count = (label, value) =>
    h('div', null, h('dt.eyebrow', null, label), h('dd', { key: value }, value ?? '–'));
  return h(
    'dl.streak',
    null,
    count(t('puzzles.streak'), own?.streak.current),
    count(t('puzzles.best'), own?.streak.best),
    withDays && count(t('progress.days'), own?.days.current),
  );
}
