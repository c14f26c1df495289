import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import {
  button,
  create,
  move,
  moves,
  playOut,
  region,
  register,
  resign,
  result,
  say,
  seat,
  sitDown,
  status,
} from './support/play.js';

const seek = (page, game, clock) => region(page, game).getByRole('button', { name: clock }).click();

test('strangers pair, play on the clock, chat, rematch and are rated, on the channel', async ({
  visit,
}) => {
  const ada = await register(visit, 'Ada');
  const emmy = await register(visit, 'Emmy');
  const viewer = await visit('#/channel');
  await expect(viewer.getByText('The channel is quiet')).toBeVisible();

  await seek(ada, 'Euclid', '10+5');
  await expect(region(emmy, 'Open matches')).toContainText('Euclid · 10+5 · Rated');
  await seek(emmy, 'Euclid', '10+5');
  for (const page of [ada, emmy, viewer]) await expect(page.getByRole('timer')).toHaveCount(2);

  await say(ada, 'Good luck!');
  await expect(region(emmy, 'Chat')).toContainText('Good luck!');
  const [winner, loser] = await playOut([ada, emmy]);
  const winnerName = winner === ada ? 'Ada' : 'Emmy';
  const mine = (page) => page.locator('.seat', { hasText: 'You' });
  await expect(mine(winner).locator('.change')).toHaveText(/^\+\d+$/);
  await expect(mine(loser).locator('.change')).toHaveText(/^−\d+$/);
  await expect(result(viewer)).toContainText(winnerName);
  const firstSeat = await seat(viewer, 0).locator('.who').textContent();
  const start = await viewer.locator('.match-title p').textContent();

  await button(loser, 'Rematch').click();
  await button(winner, 'Accept rematch').click();
  for (const page of [ada, emmy, viewer]) {
    await expect(seat(page, 1).locator('.who')).toHaveText(firstSeat);
    await expect(page.locator('.match-title p')).toHaveText(start);
  }
  await expect(mine(winner)).toContainText('1 win');
  await expect(mine(loser)).toContainText('0 wins');
  await expect(mine(winner).locator('.rating')).not.toHaveText('1500?');
  await playOut([ada, emmy]);
  await expect(mine(loser)).toContainText('1 win');
  await expect(moves(viewer)).toHaveCount(await moves(ada).count());

  await viewer.getByRole('link', { name: 'Leaderboard' }).click();
  await expect(region(viewer, 'Euclid').getByRole('row')).toHaveCount(3);
  await expectAccessible(viewer);
  await viewer.getByRole('link', { name: 'Ada' }).click();
  await expect(region(viewer, 'Euclid rating')).toContainText('provisional, 2 rated matches');
  await expect(viewer.getByRole('img', { name: /^Rating from 1500 to/ })).toBeVisible();
  await expect(region(viewer, 'Euclid rating').locator('circle')).toHaveCount(3);
  await expect(region(viewer, 'Matches').getByRole('link')).toHaveCount(2);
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
  await expect(open).toContainText('No seat is free.');
  await region(host, 'Your matches').getByRole('link').click();
  await button(open, 'Play').click();
  await move(host, 'End');
  const live = region(watcher, 'Live now');
  await expect(live.getByRole('img', { name: 'Piles of 7 and 19.' })).toBeVisible();
  await expectAccessible(watcher);

  await stranger.getByRole('link', { name: 'Play', exact: true }).click();
  await expect(region(stranger, 'Your matches')).toContainText('Your turn');
  await expect(stranger).toHaveTitle('(1) Lastmove');
  await live.getByRole('link').click();
  await expect(status(watcher)).toContainText('You are watching.');
});

test('a lone seeker is offered the bot, and stops seeking', async ({ visit }) => {
  const [page, other] = [await visit(), await visit()];
  await seek(page, 'Paint Chain', '3+2');
  await expect(region(other, 'Open matches')).toContainText('1 player looking');
  await expectAccessible(page);
  await button(page, 'Play the bot instead').click();
  await expect(page.locator('.seats')).toContainText('Easy bot');
  await expect(region(other, 'Open matches')).toContainText('No seat is free.');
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
  await create(another, { ...against, sizes: [63, 46] });
  await resign(one);
  await expect(viewer.getByRole('main')).toContainText('63 and 46');
});
