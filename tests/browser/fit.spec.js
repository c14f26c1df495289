// What a turn needs is in view on a phone without scrolling, and stays where it is.

import { expectFit, outOfView } from './support/fit.js';
import {
  expect,
  expectAccessible,
  placeOf,
  SCREENS,
  SMALL_PHONE,
  test,
} from './support/fixtures.js';
import { ask, board, button, move, moves, open, sitDown, status } from './support/play.js';

test('neither a notice nor the way back covers the controls', async ({ visit }) => {
  const [phone, other] = await sitDown(visit, { game: 'Paint Chain', sizes: [31, 3] }, SMALL_PHONE);
  const { player } = await ask(phone, { type: 'rename', name: 'Emmy' });
  const game = { kind: 'euclid' };
  await ask(other, { type: 'challenge', player: player.id, game });
  const offer = phone.locator('.offer');
  await expect(offer).toBeVisible();
  for (const screen of [...SCREENS, { width: 1280, height: 800 }]) {
    await phone.setViewportSize(screen);
    expect(await outOfView(phone, '.controls .button')).toEqual([]);
  }
  await button(offer, 'Close').click();
  await ask(phone, {
    type: 'create',
    game,
    bot: 'easy',
    seat: 0,
    clock: { initial_ms: 600_000, increment_ms: 0 },
  });
  await expect(phone.getByRole('link', { name: 'Back to the match' })).toBeVisible();
  await expectFit(phone);
});

const STARTS = [
  ['Paint Chain', [12, 2]],
  ['Paint Chain', [1000, 7]],
  ['Euclid', [89, 34]],
  ['Euclid', [1e15, 7]],
];

for (const [game, sizes] of STARTS) {
  for (const clock of [600, undefined]) {
    test(`a turn of ${game} ${sizes}, ${clock ? 'timed' : 'untimed'}, fits and stays put`, async ({
      visit,
    }) => {
      const [phone, other] = await sitDown(visit, { game, sizes, clock }, SMALL_PHONE);
      await expect(phone.getByRole('timer')).toHaveCount(clock ? 2 : 0);
      const places = await expectFit(phone);
      await phone.locator('.controls .square').last().tap();
      expect(await expectFit(phone)).toEqual(places);
      await phone.locator('.confirm').tap();
      await expect(status(phone)).toContainText('to move');
      expect(await expectFit(phone)).toEqual(places);
      await move(other);
      await expect(status(phone)).toContainText('Your turn');
      expect(await expectFit(phone)).toEqual(places);
    });
  }
}

test('a turn fits in puzzles, lessons and analysis', async ({ visit }) => {
  const page = await visit('', SMALL_PHONE);
  for (const path of [
    'puzzles/paint_chain/5/1',
    'puzzles/euclid/5/1',
    'learn/paint_chain/5',
    'learn/paint_chain/8',
    'learn/euclid/6',
    'analysis/paint_chain/22-3?moves=0.10',
    'analysis/paint_chain/66-3',
    'analysis/paint_chain/1000-7',
    'analysis/euclid/25-7',
    'analysis/euclid/1000000000000000-7',
  ]) {
    await open(page, path);
    await expect(page.locator('.board.playable')).toBeVisible();
    const places = await expectFit(page);
    await page.locator('.controls .square').last().tap();
    expect(await expectFit(page), path).toEqual(places);
  }
});

test('a lesson’s words scroll out from behind its board', async ({ visit }) => {
  const page = await visit('#/learn/paint_chain/8', SMALL_PHONE);
  await expect(board(page)).toBeInViewport({ ratio: 1 });
  await page.evaluate(() => scrollTo(0, document.querySelector('.status').offsetTop - 150));
  const [words, table] = [await placeOf(status(page)), await placeOf(page.locator('.table'))];
  expect(words.y + words.height).toBeLessThanOrEqual(table.y);
  await expect(board(page)).toBeInViewport({ ratio: 1 });
});

test('a lesson says when more of its words are behind the board', async ({ visit }) => {
  const page = await visit('#/learn/paint_chain/1', SMALL_PHONE);
  const readOn = button(page, 'Read on');
  const overlap = async () => {
    const words = await placeOf(page.locator('.lesson'));
    return words.y + words.height - (await placeOf(board(page))).y;
  };
  // The first step's words all fit, once the header is out of the way.
  await expect.poll(overlap).toBeLessThanOrEqual(0);
  await expect(page.getByRole('heading', { level: 1 })).toBeInViewport({ ratio: 1 });
  await page.evaluate(() => scrollTo(0, 0));
  await readOn.tap();
  await expect(readOn).toBeHidden();
  expect(await overlap()).toBeLessThanOrEqual(0);
  await page.evaluate(() => scrollTo(0, 0));
  await expect(readOn).toBeVisible();
  await page.setViewportSize({ width: 1280, height: 800 });
  await expect(readOn).toBeHidden();
});

test('a phone’s first screen has a way to play', async ({ visit }) => {
  const page = await visit('', SMALL_PHONE);
  await expect(button(page, 'Play').first()).toBeInViewport({ ratio: 1 });
});

test('the way back to live is by the board, for a player and a spectator', async ({ visit }) => {
  const [phone] = await sitDown(
    visit,
    { game: 'Paint Chain', sizes: [31, 3], clock: 600 },
    SMALL_PHONE,
  );
  await move(phone);
  const spectator = await visit(phone.url(), SMALL_PHONE);
  for (const page of [phone, spectator]) {
    await expect(moves(page)).toHaveCount(1);
    for (const screen of SCREENS) {
      await page.setViewportSize(screen);
      expect(await outOfView(page, '.surface')).toEqual([]);
      const place = await placeOf(board(page));
      await button(page, 'Start').tap();
      expect(await outOfView(page, '.surface, .clock, .stand-in .button')).toEqual([]);
      expect(await placeOf(board(page))).toEqual(place);
      if (page === phone && screen === SCREENS[2]) await expectAccessible(page);
      await button(page.locator('.table'), 'Back to live').tap();
      await expect(status(page)).not.toContainText('Showing');
      await expect(board(page)).toBeFocused();
    }
  }
});

test('a row’s label never touches the caption', async ({ visit }) => {
  const page = await visit('#/analysis/paint_chain/22-3?moves=0.10');
  const labels = page.locator('.row-label text');
  await expect(labels).toHaveText(['7 (2)', '9 (3)']);
  for (const width of [320, 360, 479, 480, 560, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    for (const key of ['Escape', 'End']) {
      await board(page).press(key);
      await expect(labels).toHaveCount(2);
      const touching = () =>
        labels.evaluateAll((texts) => {
          const lines = [...document.querySelectorAll('.caption p')].map((line) =>
            line.getBoundingClientRect(),
          );
          return texts
            .map((text) => text.getBoundingClientRect())
            .filter((a) =>
              lines.some(
                (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom,
              ),
            );
        });
      await expect.poll(touching, `at ${width}`).toEqual([]);
    }
  }
});
