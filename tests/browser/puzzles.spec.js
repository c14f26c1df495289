import { expect, expectAccessible, PHONE, SMALL_PHONE, test } from './support/fixtures.js';
import { faultyLink } from './support/link.js';
import { ask as askSocket, board, button, region, result, status } from './support/play.js';
import { ask, hintButton, link, playBySolver, winOut } from './support/study.js';

const streak = (page) => page.locator('.streak dd');

/** Does what opens a puzzle, and gives that puzzle once it is on the board. */
async function opening(page, act) {
  const answer = page.waitForResponse(/api\/puzzles\/\w+\?/);
  await act();
  const puzzle = await (await answer).json();
  await expect(status(page)).toContainText('Find the move that wins.');
  return puzzle;
}

test('a puzzle of each game is solved, and makes a streak but no match', async ({
  server,
  visit,
}) => {
  const page = await visit('#/puzzles');
  await expect(link(page, 'Solve today’s puzzle')).toHaveCount(2);
  await expectAccessible(page);
  for (const [index, name] of ['Paint Chain', 'Euclid'].entries()) {
    const { game, seed } = await opening(page, () =>
      button(region(page, name), 'Difficulty 2').click(),
    );
    await expect(page).toHaveURL(`${server.url}#/puzzles/${game.kind}/2/${seed}`);
    await winOut(page, game.paint);
    await expect(result(page)).toContainText(`Your streak is ${index + 1}.`);
    await expect(button(page, 'Next puzzle')).toBeFocused();
    await expectAccessible(page);
    await link(page, 'Puzzles').click();
  }
  await page.reload();
  await expect(streak(page)).toHaveText(['2', '2', '0']);
  expect((await ask(page, 'matches')).matches).toEqual([]);
});

for (const kind of ['paint_chain', 'euclid']) {
  test(`a wrong move in ${kind} is explained, ends the streak and is retried`, async ({
    server,
    visit,
  }) => {
    const page = await visit(`#/puzzles/${kind}/1/1`, PHONE);
    await winOut(page, (await ask(page, `puzzles/${kind}?difficulty=1&seed=1`)).game.paint);
    await expect(streak(page)).toHaveText(['1', '1']);

    const { game } = await opening(page, () => page.goto(`${server.url}#/puzzles/${kind}/3/7`));
    const start = await board(page).getAttribute('aria-label');
    await playBySolver(page, { paint: game.paint, wins: false });
    await expect(result(page)).toContainText('That loses');
    await expect(result(page).locator('.why')).toContainText('This left');
    await expect(result(page).locator('.why')).toBeInViewport({ ratio: 1 });
    await expect(page.locator('.surface .pointed').first()).toBeAttached();
    const why = region(page, 'Why it loses');
    await expect(why).toContainText(/The bot (wins|has a choice)/);
    const answer = why.getByText(/The win was to|Taking .* wins/);
    await expect(answer).toBeHidden();
    await why.getByText('Show the answer').tap();
    await expect(answer).toBeVisible();
    await expect(streak(page)).toHaveText(['0', '1']);
    await expectAccessible(page);

    await button(page, 'Try again').tap();
    await expect(board(page)).toHaveAttribute('aria-label', start);
    await expect(board(page)).toBeFocused();
    await winOut(page, game.paint);
    await expect(result(page)).toContainText('Solved');
    await expect(streak(page)).toHaveText(['0', '1']);
    await link(page, 'See why').tap();
    await expect(page.getByRole('heading', { name: 'Analysis' })).toBeVisible();
  });
}

test('neither a hint nor a second solving adds to the streak', async ({ visit }) => {
  const page = await visit('#/puzzles/euclid/1/3');
  await winOut(page);
  await expect(result(page)).toContainText('Your streak is 1.');
  await page.reload();
  await winOut(page);
  await expect(result(page)).toContainText('You have met this one before');
  await expect(streak(page)).toHaveText(['1', '1']);

  await opening(page, () => button(page, 'Next puzzle').click());
  await hintButton(page).click();
  await expect(region(page, 'Hints')).toContainText('The idea.');
  await playBySolver(page, { wins: false });
  await button(page, 'Try again').click();
  await winOut(page);
  await expect(result(page)).toContainText('You took a hint, so your streak stays as it was.');
  await expect(streak(page)).toHaveText(['1', '1']);
});

test('the daily puzzle has a lasting link, and is ticked off', async ({ server, visit }) => {
  const daily = await (await fetch(`${server.url}api/puzzles/euclid/daily`)).json();
  // Held still, or midnight could fall in the middle of the test.
  const prepare = (page) =>
    page.route('**/euclid/daily', (route) => route.fulfill({ json: daily }));
  const page = await visit('#/puzzles', { prepare });
  await link(region(page, 'Euclid'), 'Solve today’s puzzle').click();
  await button(page, 'Share').click();
  const address = await page.getByRole('textbox').inputValue();
  expect(address).toBe(`${server.url}p/euclid/${daily.difficulty}/${daily.seed}`);
  await page.keyboard.press('Escape');
  const other = await visit(address);
  await expect(board(other)).toHaveAttribute(
    'aria-label',
    await board(page).getAttribute('aria-label'),
  );

  await winOut(page);
  await expect(link(result(page), 'Try Rush')).toHaveAttribute('href', '#/rush/euclid');
  await link(page, 'Puzzles').click();
  await expect(region(page, 'Euclid')).toContainText('Solved.');
  await expect(region(page, 'Paint Chain')).not.toContainText('Solved.');
  await expect(streak(page)).toHaveText(['1', '1', '1']);
});

/** Euclid's puzzle of the day, as it was some days ago. */
async function earlierDaily(server, days) {
  const get = async (path) => (await fetch(`${server.url}api/puzzles/euclid${path}`)).json();
  const seed = (await get('/daily')).seed - days;
  // Day 0 was a Thursday.
  return get(`?difficulty=${[3, 3, 4, 4, 2, 2, 3][seed % 7]}&seed=${seed}`);
}

test('a daily puzzle that ran past midnight leads to today’s, whatever the device’s date', async ({
  server,
  visit,
}) => {
  const json = await earlierDaily(server, 1);
  async function prepare(page) {
    await page.clock.setFixedTime('2001-02-03');
    await page.route('**/euclid/daily', (route) => route.fulfill({ json }), { times: 1 });
  }
  const page = await visit('#/puzzles/euclid/daily', { ...SMALL_PHONE, prepare });
  await winOut(page);
  await expect(result(page)).toContainText('A new day’s puzzle is waiting');
  await expectAccessible(page);
  await expect(button(page, 'Solve today’s puzzle')).toBeInViewport({ ratio: 1 });
  await button(page, 'Solve today’s puzzle').tap();
  await expect(result(page)).toHaveCount(0);
  await winOut(page);
  await expect(result(page)).toContainText(/2 days in a row.*comes in \d+ (hour|minute)/);
});

test('a daily puzzle that is handed in days late counts for its day', async ({ server, visit }) => {
  const json = await earlierDaily(server, 3);
  const prepare = (page) => page.route('**/euclid/daily', (route) => route.fulfill({ json }));
  const page = await visit('#/puzzles/euclid/daily', { prepare });
  await winOut(page);
  await expect(result(page)).toContainText('A new day’s puzzle is waiting');
  expect((await askSocket(page, { type: 'progress' })).days).toEqual({ current: 0, best: 1 });
});

test('the list of puzzles moves on at midnight by itself', async ({ server, visit }) => {
  const json = await earlierDaily(server, 1);
  const { difficulty, seed } = json;
  const net = faultyLink();
  const before = {
    daily: { difficulty, seed, ends_in_ms: 60_000 },
    solved: [`euclid/${difficulty}/${seed}`],
  };
  net.alter = (message) => (message.type === 'progress' ? { ...message, ...before } : message);
  async function prepare(page) {
    await net.prepare(page);
    await page.clock.install();
    await page.route('**/euclid/daily', (route) => route.fulfill({ json }), { times: 1 });
  }
  const page = await visit('#/puzzles', { prepare });
  await expect(region(page, 'Euclid')).toContainText('Solved. Another comes in 1 minute.');
  net.alter = (message) => ({ ...message, solved: before.solved });
  await page.clock.fastForward(61_000);
  await expect(link(region(page, 'Euclid'), 'Solve today’s puzzle')).toBeVisible();
});

test('a puzzle goes on after the server restarts', async ({ server, visit }) => {
  const page = await visit('#/puzzles/euclid/2/11');
  await expect(status(page)).toContainText('Your turn');
  await page.route('**/api/analyse', (route) => route.abort());
  await playBySolver(page);
  await expect(page.getByText('Asking again…')).toBeVisible();
  await server.stop('SIGKILL');
  await server.restart();
  await page.unrouteAll();
  await winOut(page);
  await expect(result(page)).toContainText('Your streak is 1.');
});
