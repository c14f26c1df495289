import { expect, expectAccessible, test } from './support/fixtures.js';
import {
  board,
  button,
  choose,
  moves,
  region,
  register,
  result,
  seek,
  sitDown,
  status,
  stored,
} from './support/play.js';
import { hintButton, link, take, ticks } from './support/study.js';

const radio = (scope, name) => scope.getByRole('radio', { name, exact: true });
const verdictSwitch = (page) => page.getByRole('checkbox', { name: 'Show who wins, and how' });

test('a dealt start is shown before the level and the seat are chosen', async ({ visit }) => {
  const page = await visit();
  await link(
    await choose(page, 'Paint Chain', 'The bot'),
    'See the start first, and choose your seat',
  ).click();
  await expect(button(page, 'Deal')).toBeVisible();
  await expect(radio(page, 'Easy')).toBeChecked();
  await expectAccessible(page);
  const dealing = page.waitForResponse(/api\/deal\/paint_chain/);
  await button(page, 'Deal').click();
  const { game, moves: opening } = await (await dealing).json();
  await expect(page.getByText(`Dealt ${game.beads} beads, paint ${game.paint}.`)).toBeAttached();
  await expect(page.locator('.match-title')).toContainText(`after ${opening.length} moves`);

  await radio(page, 'Hard').check();
  await button(page, 'Move second').click();
  await expect(status(page)).toContainText('Your turn');
  const match = await stored(page);
  expect(match).toMatchObject({ game, opening: opening.length, ply: opening.length + 1 });
  expect(match.moves.slice(0, -1)).toEqual(opening);
  expect(match.seats[opening.length % 2].bot).toBe('hard');
});

test('the seat that never chooses in Euclid is told so, and its moves play themselves', async ({
  visit,
}) => {
  const page = await visit('#/play/euclid/63-46?bot=perfect');
  const warning = page.getByRole('main').getByText('never gets a choice');
  await expect(warning).toBeVisible();
  await button(page, 'Move first').click();
  await expect(moves(page).nth(1)).toBeVisible();
  await expect(warning).toBeVisible();
  await expect(region(page, 'Review')).toContainText('never gets a choice');
  await link(page, 'New match').click();
  await expect(radio(page, 'Perfect')).toBeChecked();
});

test('a friend can be invited to any position', async ({ visit }) => {
  const host = await visit('#/play/euclid/45-19?moves=1.1');
  await radio(host, 'A friend').check();
  await button(host, 'Move second').click();
  const friend = await visit(await host.getByLabel('Invitation link').inputValue());
  await button(friend, 'Take the seat').click();
  await expect(status(friend)).toContainText('Your turn');
  await expect(board(friend)).toHaveAccessibleName(/Piles of 7 and 19/);
});

test('hints come in three steps, and start again with each move', async ({ visit }) => {
  const page = await visit('#/play/euclid/25-7?bot=perfect');
  await button(page, 'Move first').click();
  const hints = region(page, 'Hints');
  await button(page, 'Hint: who wins?').click();
  await expect(hints).toContainText('You can win from here');
  await expect(hints).not.toContainText('forced moves');
  await button(page, 'Hint: the idea').click();
  await expect(hints).toContainText('count the forced moves');
  await expect(ticks(page)).toHaveCount(0);
  await button(page, 'Hint: the move').click();
  await expect(hints).toContainText('Take 2 × 7 from 25');
  await expect(ticks(page)).toHaveCount(1);
  await expectAccessible(page);

  await button(page, 'Take 2 × 7').click();
  await expect(moves(page)).toHaveCount(4);
  await expect(hintButton(page)).toHaveText('Hint: who wins?');
  await expect(hints.locator('p')).toHaveCount(0);
  await expect(ticks(page)).toHaveCount(0);
  await expect(verdictSwitch(page)).toHaveCount(0);
});

test('a spectator can switch the verdict on, and two people playing get no help', async ({
  visit,
}) => {
  const players = await sitDown(visit, { game: 'Euclid', sizes: [25, 7] });
  const spectator = await visit(players[0].url());
  await expect(verdictSwitch(spectator)).not.toBeChecked();
  await expect(ticks(spectator)).toHaveCount(0);
  await verdictSwitch(spectator).check();
  const ruling = region(spectator, 'Verdict').locator('.ruling');
  await expect(ruling.locator('.seat-0')).toBeVisible();
  await expect(region(spectator, 'Verdict')).toContainText('1 of 3 moves wins.');
  await expect(ticks(spectator)).toHaveCount(1);
  await take(players[0], 3);
  await expect(ruling.locator('.seat-1')).toBeVisible();
  await expectAccessible(spectator);
  await expect(region(spectator, 'Hints')).toHaveCount(0);

  for (const page of players) {
    await expect(moves(page)).toHaveCount(1);
    await expect(page.locator('.hints, .verdict, .mark, .win-strip')).toHaveCount(0);
    await expect(verdictSwitch(page)).toHaveCount(0);
  }
});

test('nobody gets help during a rated match, even with the switch left on', async ({ visit }) => {
  const [unrated] = await sitDown(visit, { game: 'Euclid', sizes: [25, 7] });
  const spectator = await visit(unrated.url());
  await verdictSwitch(spectator).check();
  await expect(ticks(spectator)).toHaveCount(1);

  const players = [await register(visit, 'Ada'), await register(visit, 'Emmy')];
  for (const page of players) {
    await seek(page, 'Euclid', '10+5');
  }
  for (const page of players) await expect(page.locator('.match-title')).toContainText('Rated');
  await spectator.goto(players[0].url());
  for (const page of [...players, spectator]) {
    await expect(page.locator('.match-title')).toContainText('Rated');
    await expect(page.locator('.hints, .verdict, .mark')).toHaveCount(0);
    await expect(verdictSwitch(page)).toHaveCount(0);
  }
});

test('an empty server offers an exhibition, which plays itself out', async ({ visit }) => {
  const page = await visit('#/watch');
  await button(page, 'Watch two bots').click();
  await radio(page, 'Euclid').check();
  await radio(page.getByRole('group', { name: 'Second player' }), 'Perfect').check();
  await expectAccessible(page);
  await button(page, 'Start the exhibition').click();
  await expect(page.locator('.seat .who')).toContainText(['Medium bot', 'Perfect bot']);
  await expect(result(page)).toContainText('made the last move', { timeout: 90_000 });
  await expect(region(page, 'Review').getByRole('img')).toBeVisible();
});
