// What a newcomer meets.

import { expect, expectAccessible, test } from './support/fixtures.js';
import { board, button, choose, goTo, moves, region, seat, stored } from './support/play.js';
import { hintButton, take } from './support/study.js';

const PHONE = { viewport: { width: 360, height: 600 }, hasTouch: true, isMobile: true };
const chosen = (page) => page.getByRole('dialog').locator('label.checked:visible');

test('a phone’s first screen has both games and the box for a code, and nothing empty', async ({
  visit,
}) => {
  const page = await visit('', PHONE);
  for (const game of ['Paint Chain', 'Euclid']) {
    const ways = region(page, game).locator('.button');
    await expect(ways).toHaveText(['Play', 'Play someone', 'Learn', 'Rush']);
    await expect(ways.last()).toBeInViewport({ ratio: 1 });
  }
  await expect(page.getByLabel('Class or tournament code')).toBeInViewport({ ratio: 1 });
  await expect(page.locator('main :is(a, button, input)')).toHaveCount(12);
  await expect(page.getByRole('heading', { level: 2 })).toHaveCount(2);
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBeLessThan(1200);
  await expectAccessible(page);
});

test('the dialog remembers the last choice, for each kind of opponent', async ({ visit }) => {
  const page = await visit('', PHONE);
  await choose(page, 'Euclid', 'The bot', 'Hard', 'Other', 'My own sizes');
  await page.getByLabel('Minutes').fill('7');
  await page.getByLabel('First pile').fill('52');
  await expectAccessible(page);
  await button(page, 'Create match').tap();
  await expect(board(page)).toBeVisible();
  const first = await stored(page);
  expect([first.game.piles, first.time_control.initial_ms]).toEqual([[52, 19], 420_000]);
  await button(page, 'Resign').tap();
  await button(page.getByRole('dialog'), 'Resign').click();

  await goTo(page, 'Play');
  await page.reload();
  await choose(page, 'Euclid');
  const again = ['The bot', 'Hard', 'Other', 'Single match', 'My own sizes', 'Either'];
  await expect(chosen(page)).toHaveText(again);
  await expect(page.getByLabel('Minutes')).toHaveValue('7');
  await expect(page.getByLabel('First pile')).toHaveValue('52');
  await page.getByRole('radio', { name: 'A friend' }).check();
  await expect(chosen(page)).toHaveText(['A friend', 'Untimed', 'Single match', '2']);
});

test('the choices that the last release kept for strangers still hold', async ({ visit }) => {
  const page = await visit();
  await page.evaluate(() => localStorage.setItem('lastmove:/:duel', 'yes'));
  await choose(page, 'Euclid', 'Anyone');
  await expect(chosen(page)).toHaveText(['Anyone', '3+2', 'Duel', '2']);
});

test('only a first match says how to move, and why beads are painted', async ({ visit }) => {
  const page = await visit('', PHONE);
  await button(region(page, 'Paint Chain'), 'Play').tap();
  await expect(page.locator('.tip')).toHaveText(/^Tap the white beads.*already painted/);
  for (const part of ['.tip', '.confirm']) {
    await expect(page.locator(part)).toBeInViewport({ ratio: 1 });
  }
  await expect(page.locator('.seat', { hasText: 'You' }).locator('.tag')).toHaveCount(0);
  await goTo(page, 'Play');
  await button(region(page, 'Paint Chain'), 'Play').tap();
  await expect(seat(page, 0)).toBeVisible();
  await expect(page.locator('.tip')).toHaveCount(0);
});

test('a forced move plays itself in a puzzle, but not between people', async ({ visit }) => {
  const prepare = (page) => page.clock.install();
  const position = { piles: [21, 8] };
  const json = {
    game: { kind: 'euclid', ...position },
    moves: [],
    position,
    seat: 0,
    difficulty: 1,
    seed: 1,
  };
  const page = await visit('#/puzzles', { prepare });
  await page.route('**/api/puzzles/euclid?*', (route) => route.fulfill({ json }));
  await button(region(page, 'Euclid'), 'Difficulty 1').click();
  // The bot's reply leaves 3 and 5, then the forced move 2 and 3, and the bot 1 and 2.
  await take(page, 2);
  await expect(page.locator('.pile .size')).toHaveText(['2', '1']);

  await page.goto(new URL('#/local/euclid/13-8', page.url()).href);
  await expect(button(page, 'Take 1 × 8')).toBeVisible();
  await page.clock.runFor(5000);
  await expect(moves(page)).toHaveCount(0);
});

test('a bead that a reason names has its number on the ring', async ({ visit }) => {
  for (const beads of [23, 301]) {
    const page = await visit(`#/play/paint_chain/${beads}-3?moves=0&bot=easy`, PHONE);
    await button(page, 'Move first').tap();
    await expect(hintButton(page)).toBeEnabled();
    await expect(page.locator('.bead-numbers')).toHaveCount(0);
    for (const step of ['who wins?', 'the idea', 'the move']) {
      await button(page, `Hint: ${step}`).click();
    }
    const told = region(page, 'Hints').getByText(/from bead \d+/);
    const [, bead] = /from bead (\d+)/.exec(await told.textContent());
    await expect(page.locator('.bead-numbers').getByText(bead, { exact: true })).toBeVisible();
  }
});
