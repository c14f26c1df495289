import { expectLegInPlay, resignLeg } from './support/duel.js';
import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import {
  button,
  create,
  goTo,
  move,
  moves,
  region,
  register,
  resign,
  result,
  say,
  seek,
  sitDown,
  status,
  stored,
} from './support/play.js';

test('strangers pair, duel, chat, rematch and are rated once a duel, on the channel', async ({
  visit,
}) => {
  const ada = await register(visit, 'Ada');
  const emmy = await register(visit, 'Emmy');
  const viewer = await visit('#/channel');
  await expect(viewer.getByText('The channel is quiet')).toBeVisible();

  await seek(ada, 'Euclid', '10+5');
  await expect(region(emmy, 'Open matches')).toContainText('Euclid · 10+5 · Rated duel');
  await seek(emmy, 'Euclid', '10+5');
  for (const page of [ada, emmy, viewer]) await expect(page.getByRole('timer')).toHaveCount(2);

  await say(ada, 'Good luck!');
  await expect(region(emmy, 'Chat')).toContainText('Good luck!');
  const mine = (page) => page.locator('.seat', { hasText: 'You' });
  async function duel(winner, loser) {
    for (const leg of [1, 2]) {
      for (const page of [ada, emmy, viewer]) await expectLegInPlay(page, leg);
      await expect(viewer.locator('.change')).toHaveCount(0);
      await resignLeg(loser, winner);
    }
    await expect(mine(winner).locator('.change')).toHaveText(/^\+\d+$/);
    await expect(mine(loser).locator('.change')).toHaveText(/^−\d+$/);
  }
  await duel(ada, emmy);
  await expect(result(viewer)).toContainText(/Ada. won the duel/);
  await expect(region(emmy, 'Chat')).toContainText('Good luck!');

  await button(emmy, 'Rematch').click();
  await button(ada, 'Accept rematch').click();
  await expectLegInPlay(ada, 1);
  await expect(mine(ada)).toContainText('1 win');
  await expect(mine(emmy)).toContainText('0 wins');
  await expect(mine(ada).locator('.rating')).not.toHaveText('1500?');
  await duel(emmy, ada);
  for (const page of [ada, emmy]) await expect(mine(page)).toContainText('1 win');
  await expect(moves(viewer)).toHaveCount(await moves(ada).count());

  await viewer.getByRole('link', { name: 'Leaderboard' }).click();
  await expect(region(viewer, 'Euclid').getByRole('row')).toHaveCount(3);
  await expectAccessible(viewer);
  await viewer.getByRole('link', { name: 'Ada' }).click();
  await expect(region(viewer, 'Euclid rating')).toContainText('provisional, 2 rated matches');
  await expect(viewer.getByRole('img', { name: /^Rating from 1500 to/ })).toBeVisible();
  await expect(region(viewer, 'Euclid rating').locator('circle')).toHaveCount(3);
  await expect(region(viewer, 'Matches').locator('.outcome')).toHaveText(['Lost', 'Won']);
  await expectAccessible(viewer);
});

test('the lobby shows open matches while their creators stay, then live ones', async ({
  visit,
}) => {
  const host = await visit();
  const stranger = await visit();
  const watcher = await visit('#/watch', PHONE);
  const open = region(stranger, 'Open matches');
  await create(host, { game: 'Euclid', sizes: [45, 19], opponent: 'Anyone' });
  await expect(open).toContainText('45 and 19');
  await expectAccessible(stranger);

  await host.goBack();
  await expect(open).toHaveCount(0);
  await region(host, 'Your matches').getByRole('link').click();
  await button(open, 'Play').click();
  await move(host, 'End');
  const live = region(watcher, 'Live now');
  await expect(live.getByRole('img', { name: 'Piles of 7 and 19.' })).toBeVisible();
  await expectAccessible(watcher);

  await stranger.getByRole('link', { name: 'Play', exact: true }).click();
  await expect(region(stranger, 'Your matches')).toContainText('Your turn');
  await expect(stranger).toHaveTitle('(1) Lastmove');
  await live.getByRole('link').first().click();
  await expect(status(watcher)).toContainText('You are watching.');
});

test('a lone seeker is offered the bot, and stops seeking', async ({ visit }) => {
  const [page, other] = [await visit(), await visit()];
  await seek(page, 'Paint Chain', '3+2');
  await expect(region(other, 'Open matches')).toContainText('1 player looking');
  await expectAccessible(page);
  await button(page, 'Play the bot instead').click();
  await expect(page.locator('.seats')).toContainText('Easy bot');
  await expect(region(other, 'Open matches')).toHaveCount(0);
});

test('a seeker is offered those who wait on other terms, on any page', async ({ visit }) => {
  const [page, other] = [await visit('', PHONE), await visit()];
  await seek(page, 'Euclid', '3+2');
  await goTo(page, 'Learn');
  await seek(other, 'Euclid', '3+2', 'Duel', '4');
  await expect(page.locator('.seeking').first()).toContainText('3+2 · Duel · Difficulty 4');
  await expectAccessible(page);
  await button(page, 'Play them').tap();
  for (const each of [page, other]) await expectLegInPlay(each, 1);
  expect((await stored(page)).duel.difficulty).toBe(4);
});

test('a seek outlasts a restart of the server', async ({ server, visit }) => {
  const page = await visit();
  await seek(page, 'Euclid', 'Untimed');
  await server.stop('SIGTERM');
  await server.restart();
  const other = await visit();
  await button(region(other, 'Open matches'), 'Play').click();
  for (const each of [page, other]) await expect(each.getByRole('application')).toBeVisible();
});

test('a rematch can be declined, and a spectator follows one that is agreed', async ({ visit }) => {
  const [first, second] = await sitDown(visit, { game: 'Euclid' });
  const earlier = first.url();
  const spectator = await visit(earlier);
  await resign(first);
  await expect(result(spectator)).toBeVisible();
  await button(first, 'Rematch').click();
  await button(second, 'Decline').click();
  await expect(result(first)).toContainText('The rematch was declined.');

  await button(second, 'Rematch').click();
  await button(first, 'Accept rematch').click();
  await expect(status(second)).toContainText('Your turn');
  await expect(spectator).toHaveURL(second.url());
  await spectator.goBack();
  await expect(spectator.getByRole('link', { name: 'See the rematch' })).toBeVisible();
  await expect(spectator).toHaveURL(earlier);
});

test('the channel moves on when its match ends', async ({ visit }) => {
  const against = { opponent: 'The bot', game: 'Euclid' };
  const [one, another] = [await visit(), await visit()];
  await create(one, { ...against, sizes: [45, 19] });
  const viewer = await visit('#/channel');
  await expect(viewer.getByRole('main')).toContainText('45 and 19');
  await create(another, { ...against, sizes: [63, 26] });
  await resign(one);
  await expect(viewer.getByRole('main')).toContainText('63 and 26');
});

test('a search outlasts a reload', async ({ visit }) => {
  const [page, other] = [await visit(), await visit()];
  await seek(page, 'Euclid', '10+5');
  await expect(region(other, 'Open matches')).toContainText('1 player looking');
  await page.reload();
  await expect(page.locator('.seeking')).toContainText('Euclid · 10+5');
  await seek(other, 'Euclid', '10+5');
  for (const each of [page, other]) await expect(each.getByRole('application')).toBeVisible();
  await page.reload();
  await expect(page.getByRole('application')).toBeVisible();
  await expect(page.locator('.seeking')).toHaveCount(0);
});
