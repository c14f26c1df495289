// What learners do on the page. They choose their moves by asking the solver about what the board
// says aloud, so a test needs no peek into the page's state.

import { expect } from '@playwright/test';
import { awaitingMove, board, move, region, result } from './play.js';

export const link = (scope, name) => scope.getByRole('link', { name, exact: true });
export const ticks = (page) => page.locator('.surface .mark.wins');
export const crosses = (page) => page.locator('.surface .mark.loses');
export const hintButton = (page) => region(page, 'Hints').getByRole('button');

export async function ask(page, path, data) {
  const address = new URL(`api/${path}`, page.url()).href;
  const answer = await (data ? page.request.post(address, { data }) : page.request.get(address));
  expect(answer.ok()).toBe(true);
  return answer.json();
}

/** Takes `multiple` times the smaller pile. */
export function take(page, multiple) {
  return move(page, 'Home', ...Array(multiple - 1).fill('ArrowRight'));
}

/** A line that reaches the rows or piles on the board, though not their places. */
async function lineOnBoard(page, paint) {
  const label = await board(page).getAttribute('aria-label');
  const piles = /Piles of ([\d,]+) and ([\d,]+)/.exec(label);
  if (piles) {
    const sizes = piles.slice(1).map((size) => Number(size.replaceAll(',', '')));
    return { game: { kind: 'euclid', piles: sizes } };
  }
  const rows = [...label.matchAll(/(\d+) from bead (\d+)/g)].map(([, length]) => Number(length));
  let beads = 0;
  const moves = rows.map((length) => {
    beads += paint + length;
    return { start: beads - length - paint };
  });
  return { game: { kind: 'paint_chain', beads, paint }, moves, rows };
}

/** Plays a move that wins or, with `wins: false`, one that gives the win away. */
export async function playBySolver(page, { paint, wins = true } = {}) {
  await expect(awaitingMove(page)).toBeVisible();
  const { game, moves, rows } = await lineOnBoard(page, paint);
  const { winning_moves, choices } = await ask(page, 'analyse', { game, moves });
  const winning = winning_moves.map(({ start, multiple }) => start ?? multiple);
  const fits = (number) => winning.includes(number) === wins;
  if (!rows) return take(page, [choices, choices - 1].find(fits));

  const [row, offset] = rows
    .flatMap((length, index) => Array.from({ length: length - paint + 1 }, (_, at) => [index, at]))
    .find(([index, at]) => fits(moves[index].start + paint + at));
  const label = await board(page).getAttribute('aria-label');
  const first = [...label.matchAll(/from bead (\d+)/g)][row][1];
  const confirm = page.locator('.confirm');
  await board(page).press('Home');
  for (let leaps = 0; !(await confirm.textContent()).startsWith(`Paint ${first}–`); leaps++) {
    expect(leaps).toBeLessThanOrEqual(rows.length);
    await board(page).press('PageDown');
  }
  for (let step = 0; step < offset; step++) await board(page).press('ArrowRight');
  return board(page).press('Enter');
}

/** Has `turn` play each of the learner's moves until there is a result. */
export async function playUntilResult(page, turn) {
  const playable = awaitingMove(page);
  for (;;) {
    await expect(playable.or(result(page))).toBeVisible();
    if (await result(page).isVisible()) return;
    await turn();
  }
}

export const winOut = (page, paint) => playUntilResult(page, () => playBySolver(page, { paint }));
