// How hard a start to deal, which this browser remembers.

import { remembered } from '../ui/storage.js';

export const DIFFICULTIES = [1, 2, 3, 4, 5];
const USUAL = 2;

export function chosenDifficulty() {
  const stored = Number(remembered.get('deal-difficulty'));
  return DIFFICULTIES.includes(stored) ? stored : USUAL;
}

/** @param {number} difficulty */
export function chooseDifficulty(difficulty) {
  remembered.set('deal-difficulty', String(difficulty));
}
