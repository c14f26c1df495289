// Streaks, which are kept in this browser.

/** @import { Puzzle } from '../../protocol.js' */
import { remembered } from '../../state/storage.js';
import { h } from '../../ui/dom.js';
import { keep, recall, recallCount } from '../shelf.js';

const KEPT_PUZZLES = 300;

/** @param {Puzzle} puzzle */
const nameOf = ({ game, difficulty, seed }) => `${game.kind}/${difficulty}/${seed}`;

/** @param {Puzzle} puzzle */
export const puzzlePath = (puzzle) => `/puzzles/${nameOf(puzzle)}`;

/** @param {Puzzle} puzzle */
export const wasSolved = (puzzle) => recall('puzzles-solved').includes(nameOf(puzzle));

/**
 * Only the first thing that happens in a puzzle counts, so neither replaying nor reloading one
 * adds to the streak. Gives whether this was it.
 * @param {Puzzle} puzzle
 * @param {'solved' | 'slipped' | 'helped'} outcome A hint neither adds to the streak nor ends it.
 */
export function score(puzzle, outcome) {
  if (outcome === 'solved') keep('puzzles-solved', nameOf(puzzle), KEPT_PUZZLES);
  if (recall('puzzles-scored').includes(nameOf(puzzle))) return false;
  keep('puzzles-scored', nameOf(puzzle), KEPT_PUZZLES);
  if (outcome === 'helped') return true;
  const streak = outcome === 'solved' ? recallCount('streak') + 1 : 0;
  remembered.set('streak', String(streak));
  remembered.set('best-streak', String(Math.max(streak, recallCount('best-streak'))));
  return true;
}

export function streakBoard() {
  /**
   * @param {string} label
   * @param {string} name
   */
  const count = (label, name) =>
    h(
      'div',
      null,
      h('dt.eyebrow', null, label),
      h('dd', { key: recallCount(name) }, recallCount(name)),
    );
  return h('dl.streak', null, count('Streak', 'streak'), count('Best', 'best-streak'));
}
