// Streaks, which are kept in this browser.

/** @import { Puzzle } from '../protocol.js' */
import { recall, remember, remembered } from '../ui/storage.js';

const KEPT_PUZZLES = 300;

/** @param {Puzzle} puzzle */
export const puzzleId = ({ game, difficulty, seed }) => `${game.kind}/${difficulty}/${seed}`;

/** @param {Puzzle} puzzle */
export const wasSolved = (puzzle) => recall('puzzles-solved').includes(puzzleId(puzzle));

export function streak() {
  return { current: recallCount('streak'), best: recallCount('best-streak') };
}

/**
 * Only the first thing that happens in a puzzle counts, so neither replaying nor reloading one
 * adds to the streak. Gives whether this was it.
 * @param {Puzzle} puzzle
 * @param {'solved' | 'slipped' | 'helped'} outcome A hint neither adds to the streak nor ends it.
 */
export function score(puzzle, outcome) {
  if (outcome === 'solved') remember('puzzles-solved', puzzleId(puzzle), KEPT_PUZZLES);
  if (recall('puzzles-scored').includes(puzzleId(puzzle))) return false;
  remember('puzzles-scored', puzzleId(puzzle), KEPT_PUZZLES);
  if (outcome === 'helped') return true;
  const { current, best } = streak();
  const next = outcome === 'solved' ? current + 1 : 0;
  remembered.set('streak', String(next));
  remembered.set('best-streak', String(Math.max(next, best)));
  return true;
}

/** @param {string} name */
function recallCount(name) {
  return Number(remembered.get(name)) || 0;
}
