import { expect, expectAccessible, placeOf } from './support/fixtures.js';
import { test } from './support/network.js';
import {
  button,
  create,
  move,
  moves,
  result,
  seat,
  sitDown,
  spoken,
  status,
} from './support/play.js';

const clock = (page, index) => seat(page, index).getByRole('timer');

async function seconds(page, index) {
  const [minutes, rest] = (await clock(page, index).textContent()).split(':').map(Number);
  return 60 * minutes + rest;
}

/** Seats two players and makes the opening moves, which start the first one's clock. */
async function startClocks(visit, initial, firstOptions) {
  const setup = { game: 'Paint Chain', sizes: [30, 2], clock: initial };
  const players = await sitDown(visit, setup, firstOptions);
  for (const page of players) await move(page);
  await expect(moves(players[0])).toHaveCount(2);
  return players;
}

test('a clock shows tenths, warns, and ends the match', async ({ visit }) => {
  const [first, second] = await startClocks(visit, 8);
  await expect(clock(second, 1)).toHaveText('0:08.0');
  await expect(spoken(first)).toContainText('seconds left.');
  await expect(clock(first, 0)).toHaveClass(/low/);
  await expect(result(first)).toContainText('You ran out of time.');
  await expect(result(second)).toContainText('You won');
  await expect(clock(second, 0)).toHaveText('0:00.0');
  await expectAccessible(first);
});

test('a clock is right after timers stall, whatever the date', async ({ visit }) => {
  const prepare = (page) => page.clock.install({ time: new Date('2001-01-01') });
  const [first] = await startClocks(visit, 3000, { prepare });
  expect(await seconds(first, 0)).toBeGreaterThan(2800);
  // As in a hidden tab, ten minutes pass in which each timer fires once.
  await first.clock.fastForward('10:00');
  await expect.poll(() => seconds(first, 0)).toBeLessThan(2400);
  // Coming back asks the server, for which those minutes did not pass.
  await first.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await expect.poll(() => seconds(first, 0)).toBeGreaterThan(2800);
});

test('an overdue opening move is counted down', async ({ visit }) => {
  const [first, second] = await sitDown(visit, { game: 'Euclid', clock: 60 });
  await expect(status(first)).toContainText(/Move within \d+ s, or the match is aborted/);
  await expect(status(second)).toContainText(/Aborted in \d+ s/);
});

test('a lost link is counted down from half the clock, and named if it loses', async ({
  network,
  server,
  visit,
}) => {
  const far = await visit();
  const address = await create(far, {
    game: 'Paint Chain',
    sizes: [20, 2],
    order: 'Second',
    clock: 600,
  });
  const near = await visit(network.to(address), { viewport: { width: 360, height: 600 } });
  await button(near, 'Take the seat').click();
  for (const page of [near, far]) await move(page);
  await expect(near.locator('.clock.running')).toBeVisible();
  network.refuse();
  await expect(status(near)).toContainText(/Offline\. You may lose in 4:\d\d\./);
  const notice = await placeOf(near.locator('.trouble'));
  const [links, clocks] = [await placeOf(near.locator('.brand')), await placeOf(clock(near, 0))];
  expect(notice.y).toBeGreaterThanOrEqual(links.y + links.height);
  expect(notice.y + notice.height).toBeLessThanOrEqual(clocks.y);

  await expect(seat(far, 0)).toContainText('Away');
  await server.passTime(300_000);
  await expect(result(far)).toContainText('was away, or offline, for too long.');
  network.restore();
  await expect(result(near)).toContainText('Your connection was down for too long.');
});

test('an absent player is counted down, and a lobby tab does not count', async ({
  server,
  visit,
}) => {
  const [first, second] = await startClocks(visit, 600);
  await first.getByRole('link', { name: 'Play', exact: true }).click();
  await expect(seat(second, 0)).toContainText('Away');
  await expect(status(second)).toContainText(/loses in [45].min/);

  await first.getByRole('link', { name: 'It is your turn in a match' }).click();
  await expect(seat(second, 0)).not.toContainText('Away');
  await expect(status(second)).not.toContainText('loses in');

  await first.close();
  await expect(seat(second, 0)).toContainText('Away');
  await server.passTime(300_000);
  await expect(result(second)).toContainText('was away, or offline, for too long.');
});

const untilSeconds = (page, left) =>
  expect.poll(() => seconds(page, 0), { intervals: [50] }).toBeLessThanOrEqual(left);

/** Waits out about `count` seconds of an outage, by the page's tries to end it. */
async function knocks(page, count) {
  for (let heard = 0; heard < count; heard++) {
    await page.waitForRequest((request) => request.method() === 'HEAD');
  }
}

test('a move made with 4.3 s left counts after a 15 s outage', async ({ server, visit }) => {
  const [first, second] = await startClocks(visit, 7);
  await untilSeconds(first, 4.3);
  await server.stop('SIGKILL');
  await expect(status(first)).toContainText('Offline. The clock may still be running.');
  const stopped = await seconds(first, 0);
  expect(stopped).toBeGreaterThan(2);
  await move(first);
  await knocks(first, 14);
  expect(await seconds(first, 0)).toBe(stopped);
  await server.restart();
  for (const page of [first, second]) await expect(moves(page)).toHaveCount(3);
  expect(await seconds(second, 0)).toBeGreaterThan(2);
});

/** Like `startClocks`, with the first player behind the network. */
async function startClocksApart(visit, network, clock) {
  const far = await visit();
  const setup = { game: 'Paint Chain', sizes: [30, 2], order: 'Second', clock };
  const near = await visit(network.to(await create(far, setup)));
  await button(near, 'Take the seat').click();
  for (const page of [near, far]) await move(page);
  await expect(moves(near)).toHaveCount(2);
  return [near, far];
}

test('after an outage a clock says that it waits for its player', async ({
  server,
  visit,
  network,
}) => {
  const [near, far] = await startClocksApart(visit, network, 60);
  await server.stop('SIGKILL');
  network.refuse();
  await server.restart();
  await expect(status(far)).toContainText(/The clock waits up to \d+ s for them to return/);
  await expect(clock(far, 0)).not.toHaveClass(/running/);
  network.restore();
  for (const page of [near, far]) await expect(clock(page, 0)).toHaveClass(/running/);
  await expect(status(far)).not.toContainText('waits');
});

test('a silent link stops the clock on the page, but is charged', async ({ visit, network }) => {
  const [near, far] = await startClocksApart(visit, network, 8);
  network.blackHole();
  await expect(result(far)).toContainText('ran out of time.');
  await expect(status(near)).toContainText('The clock may still be running.');
  expect(await seconds(near, 0)).toBeGreaterThan(3);
  network.restore();
  await expect(result(near)).toContainText('You ran out of time.');
  await expect(clock(near, 0)).toHaveText('0:00.0');
});
