import { expect, expectAccessible, test } from './support/fixtures.js';
import { move, moves, result, seat, sitDown, spoken, status } from './support/play.js';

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

test('an absent player is counted down, and a lobby tab does not count', async ({ visit }) => {
  const [first, second] = await startClocks(visit, 600);
  await first.getByRole('link', { name: 'Play', exact: true }).click();
  await expect(seat(second, 0)).toContainText('Away');
  await expect(status(second)).toContainText(/loses in \d+ s/);

  await first.getByRole('link', { name: 'It is your turn in a match' }).click();
  await expect(seat(second, 0)).not.toContainText('Away');
  await expect(status(second)).not.toContainText('loses in');

  await first.close();
  await expect(result(second)).toContainText('left the match.', { timeout: 90_000 });
});
