// A page may be older than the node that answers it.

import { expect, test } from './support/fixtures.js';
import { faultyLink } from './support/link.js';
import { button, create, moves, region, resign, result, seat, seek } from './support/play.js';
import { take } from './support/study.js';

/** Rewrites JSON as a server would send it whose Paint Chain, bots and endings are all new. */
const newer = (json) =>
  JSON.parse(
    JSON.stringify(json)
      .replaceAll('"kind":"paint_chain"', '"kind":"nim"')
      .replaceAll('"bot":"easy"', '"bot":"novice"')
      .replaceAll('Easy bot', 'Novice bot')
      .replaceAll('"reason":"resigned"', '"reason":"adjudicated"')
      .replaceAll('"verdict":"kept_the_win"', '"verdict":"brilliant"')
      .replaceAll('"type":"presence"', '"type":"weather"'),
  );

async function prepare(page) {
  const link = faultyLink();
  link.alter = newer;
  await link.prepare(page);
  await page.route(/api\/(matches|analyse)/, async (route) => {
    await route.fulfill({ json: newer(await (await route.fetch()).json()) });
  });
}

const BOT = { opponent: 'The bot' };

test('a game that the page does not know is left out of its lists', async ({ visit }) => {
  for (const game of ['Paint Chain', 'Euclid']) {
    const [finished, live] = [await visit(), await visit()];
    for (const player of [finished, live]) await create(player, { game, sizes: [25, 7], ...BOT });
    await resign(finished);
  }
  const address = await create(await visit(), { game: 'Paint Chain', opponent: 'Anyone' });
  await seek(await visit(), 'Paint Chain', 'Untimed');
  await create(await visit(), { game: 'Euclid', opponent: 'Anyone' });

  const page = await visit('', { prepare });
  await expect(region(page, 'Open matches').getByRole('listitem')).toContainText('Euclid');
  await page.getByRole('link', { name: 'Watch all' }).click();
  await expect(region(page, 'Just finished').getByRole('listitem')).toContainText('Euclid');
  await expect(region(page, 'Live now').getByRole('link')).toContainText('Euclid');
  await page.getByRole('link', { name: 'Watch the channel' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Euclid');
  await page.goto(address);
  await expect(page.getByRole('main')).toContainText('a game that this page does not know');
});

test('a new level, message, ending or verdict leaves a match playable', async ({ visit }) => {
  const page = await visit('', { prepare });
  await create(page, { game: 'Euclid', sizes: [25, 7], ...BOT });
  await expect(seat(page, 1)).toContainText('Novice bot');
  await visit(page.url());
  await take(page, 2);
  await expect(moves(page)).toHaveCount(4);
  await button(page, 'Resign').click();
  await button(page.getByRole('dialog'), 'Resign').click();
  await expect(result(page)).toContainText('You lost');
  await expect(region(page, 'Moves').locator('.verdict')).toHaveText(Array(3).fill('forced'));
});
