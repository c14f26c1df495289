import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import { board, button, move, moves, open, region, status, stored } from './support/play.js';
import { ask, crosses, link, take, ticks } from './support/study.js';

test('both sides are played, taken back and shared as a link', async ({ visit }) => {
  const page = await visit('#/analysis');
  await button(page, 'New start').click();
  await page.getByRole('radio', { name: 'Euclid' }).check();
  await page.getByLabel('First pile').fill('25');
  await page.getByLabel('Second pile').fill('7');
  await expectAccessible(page);
  await button(page, 'Set up the board').click();
  await expect(status(page)).toContainText('First player to move. 1 of 3 moves wins.');
  await expect(ticks(page)).toHaveCount(1);
  await expect(crosses(page)).toHaveCount(2);

  await take(page, 3);
  await expect(status(page)).toContainText('Second player wins');
  await expect(region(page, 'Why')).toContainText('Move 1 gave it away.');
  await expectAccessible(page);
  await button(page, 'Back').click();
  await take(page, 2);
  await take(page, 1);
  await expect(moves(page)).toHaveText(['25 − 2 × 7 = 11', '11 − 1 × 7 = 4']);
  await button(page, 'Previous move').click();
  await expect(page).toHaveURL(/#\/analysis\/euclid\/25-7\?moves=2\.1&at=1$/);

  await button(page, 'Share').click();
  const other = await visit(await page.getByRole('textbox').inputValue());
  await expect(board(other)).toHaveAccessibleName(/Piles of 11 and 7/);
  await expect(other.locator('.moves .verdict')).toHaveText(['kept the win', 'forced']);
  await link(other, 'Play from here').click();
  await button(other, 'Move second').click();
  await expect(status(other)).toContainText('Your turn');
  expect(await stored(other)).toMatchObject({ opening: 1, seats: [{}, { bot: 'easy' }] });
});

test('a ring shows every move’s fate and its rows’ values, unless told not to', async ({
  visit,
}) => {
  const page = await visit('#/analysis/paint_chain/22-3?moves=0.10', PHONE);
  await expect(page.locator('.row-label')).toHaveText(['7 (2)', '9 (3)']);
  await expect(ticks(page)).toHaveCount(2);
  await expect(crosses(page)).toHaveCount(10);
  await expect(page.getByRole('row').last()).toHaveText('Unbalancedxor 1evenevenodd');
  await page.getByText('Table of values').tap();
  await expect(page.locator('.values dd')).toHaveText([...'11122033111043332']);
  await expectAccessible(page);

  await page.getByRole('checkbox').uncheck();
  await page.reload();
  await expect(status(page)).toContainText('You play both sides.');
  await expect(page.locator('.mark, .verdict, .stack, .win-strip, .pointed')).toHaveCount(0);

  await button(page, 'New start').tap();
  await button(page, 'Set up the board').tap();
  await expect(page).toHaveURL(/23-2\?quiet=1$/);
  await expect(page.getByRole('checkbox')).not.toBeChecked();
});

test('an explanation leads with one sentence, and the board points at what it names', async ({
  visit,
}) => {
  const page = await visit('#/analysis/paint_chain/22-3?moves=0.10');
  const [gist, named] = [page.locator('.gist'), page.locator('.surface .pointed')];
  await expect(gist).toHaveText(/^The way is to paint from bead 13, which cuts the row of 9 to 6/);
  await expect(named).toHaveCount(1);
  const rest = page.getByText('some column has an odd number of 1s');
  await expect(rest).toBeHidden();
  await page.getByText('The whole reason').click();
  await expect(rest).toBeVisible();
  await move(page, 'End');
  await expect(gist).toHaveText(
    'The rows of 6 and 7 are worth 2 and 2, which balance, so every move loses.',
  );
  await expect(named).toHaveCount(2);

  await open(page, 'analysis/euclid/25-7');
  await expect(gist).toHaveText(/^Take one fewer and leave 11 and 7/);
  await expect
    .poll(() =>
      page.locator('.pile:first-child .bar').evaluate((bar) => {
        const { left } = bar.querySelector('.pointed').getBoundingClientRect();
        const tiles = [...bar.querySelectorAll('.tile:not(.remainder)')];
        return tiles.map((tile) => tile.getBoundingClientRect().left >= left);
      }),
    )
    .toEqual([false, true, true]);
});

test('the largest starts and a long line can be analysed and shared', async ({ visit }) => {
  const page = await visit('#/analysis/euclid/1000000000000000-7', PHONE);
  await expect(status(page)).toContainText('1 of 142,857,142,857,142 moves wins.');
  await expect(ticks(page)).toHaveCount(1);
  await expectAccessible(page);
  await move(page, 'End');
  await expect(board(page)).toHaveAccessibleName(/Piles of 6 and 7/);

  const starts = Array.from({ length: 150 }, (_, index) => 6 * index);
  const game = { kind: 'paint_chain', beads: 1000, paint: 2 };
  const { winning_moves } = await ask(page, 'analyse', {
    game,
    moves: starts.map((start) => ({ start })),
  });
  const long = await visit(`#/analysis/paint_chain/1000-2?moves=${starts.join('.')}`, PHONE);
  await expect(region(long, 'Why')).toContainText('and 138 more rows');
  await expect(ticks(long)).toHaveCount(winning_moves.length);
  await button(long, 'Share').tap();
  await expect(long.getByRole('textbox', { name: 'Link to this position' })).toHaveValue(
    long.url(),
  );
  await expect(long.getByRole('dialog').getByRole('img')).toHaveCount(0);
});

test('a broken link says what is wrong with it', async ({ server, visit }) => {
  const page = await visit();
  const faults = {
    'analysis/chess/8-8': 'names no game',
    'analysis/euclid/25': 'two whole numbers',
    'analysis/paint_chain/8-9': 'A move paints 1 to 8 beads.',
    'analysis/euclid/25-7?moves=2.2': 'Its move 2 cannot be played.',
    'play/paint_chain/8-3?moves=x': 'Its move 1 cannot be played.',
    'play/euclid/7-7?moves=1': 'This game is over',
    'puzzles/euclid/9/1': 'The difficulty must be from 1 to 5.',
    'learn/euclid/99': 'This lesson has steps 1 to 9.',
  };
  for (const [path, words] of Object.entries(faults)) {
    await page.goto(`${server.url}#/${path}`);
    await expect(page.getByRole('main')).toContainText(words);
  }
});

test('an outage is reported, shows no stale marks and heals by itself', async ({ visit }) => {
  const page = await visit('#/analysis/euclid/25-7');
  await expect(ticks(page)).toHaveCount(1);
  await page.route('**/api/analyse', (route) => route.abort());
  await take(page, 3);
  await expect(region(page, 'Why')).toContainText('cannot be reached');
  await expect(page.locator('.mark')).toHaveCount(0);
  await expect(page.getByRole('main')).not.toContainText('First player wins');
  await page.unrouteAll();
  await expect(status(page)).toContainText('Second player wins');
});
