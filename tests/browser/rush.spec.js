import { expect, expectAccessible, test } from './support/fixtures.js';
import { faultyLink } from './support/link.js';
import { ask, beadPoint, board, button, goTo, move, open, region, result } from './support/play.js';
import { ask as get, link, take } from './support/study.js';

const PHONE = { viewport: { width: 360, height: 600 }, hasTouch: true, isMobile: true };

const score = (page) => page.locator('.rush-score strong');
const finalScore = (page) => page.locator('.final-score');

/** Answers a question of Paint Chain by touch or by mouse, as the device would. */
async function paint(page, { game, winning_moves: [{ start }] }) {
  const point = await beadPoint(page, start + (game.paint - 1) / 2, game.beads);
  if (!(await page.evaluate(() => navigator.maxTouchPoints > 0))) return page.mouse.click(...point);
  await page.touchscreen.tap(...point);
  return page.locator('.confirm').tap();
}

/** Answers by keyboard, with a move that loses. */
async function miss(page, { game, moves, position, winning_moves }) {
  const wins = winning_moves.map(({ start, multiple }) => start ?? multiple);
  if (game.kind === 'euclid') return take(page, wins[0] === 1 ? 2 : 1);
  const isFree = (bead) => position.ring[bead % game.beads] === '.';
  const legal = [...position.ring]
    .map((_, bead) => bead)
    .filter((bead) => [0, 1, 2].every((at) => isFree(bead + at)));
  expect(legal.length, JSON.stringify(moves)).toBeGreaterThan(wins.length);
  const steps = legal.findIndex((bead) => !wins.includes(bead));
  return move(page, 'Home', ...Array(steps).fill('ArrowRight'));
}

test('a phone goes from a first visit to a finished rush, and a second person plays its link', async ({
  server,
  visit,
}) => {
  const phone = await visit('', PHONE);
  const loading = phone.waitForResponse(/api\/rush/);
  await link(region(phone, 'Paint Chain'), 'Rush').tap();
  const { seed, questions } = await (await loading).json();
  expect(seed).toBe((await ask(phone, { type: 'progress' })).daily.seed);
  await expect(phone.getByRole('heading', { level: 1 })).toHaveText('Today’s rush');
  await expectAccessible(phone);

  await button(phone, 'Start').tap();
  for (const part of ['.rush-tally', '.surface', '.confirm']) {
    await expect(phone.locator(part)).toBeInViewport({ ratio: 1 });
  }
  await expectAccessible(phone);
  await phone.setViewportSize({ width: 667, height: 375 });
  await expect(phone.getByRole('timer')).toBeInViewport({ ratio: 1 });
  await phone.setViewportSize(PHONE.viewport);
  // Nothing is asked of the server between questions.
  await server.stop('SIGKILL');
  for (const [index, question] of questions.slice(0, 4).entries()) {
    await paint(phone, question);
    await expect(score(phone)).toHaveText(String(index + 1));
  }
  await server.restart();
  for (const question of questions.slice(4, 7)) await miss(phone, question);
  await expect(finalScore(phone)).toHaveText('4');
  await expect(result(phone)).toContainText('That was your third mistake. That is your best yet.');
  const missed = region(phone, 'What you missed').getByRole('listitem');
  await expect(missed).toHaveText(
    [5, 6, 7].map(
      (place) => new RegExp(`Question ${place}Missed a move.*The win was to paint from bead`),
    ),
  );
  await expectAccessible(phone);

  await button(phone, 'Share “Beat my 4”').tap();
  const address = await phone.getByRole('textbox', { name: 'Beat my 4' }).inputValue();
  expect(await (await fetch(address)).text()).toContain('property="og:title" content="Beat my 4"');
  const desk = await visit(address);
  await expect(desk.getByRole('heading', { name: 'Beat my 4' })).toBeVisible();
  await button(desk, 'Start').click();
  for (const [index, question] of questions.slice(0, 5).entries()) {
    await paint(desk, question);
    await expect(score(desk)).toHaveText(String(index + 1));
  }
  for (const question of questions.slice(5, 8)) await miss(desk, question);
  await expect(result(desk)).toContainText('You beat their 4.');

  await phone.keyboard.press('Escape');
  await goTo(phone, 'Play');
  await expect(region(phone, 'Paint Chain')).toContainText('Best 4');
  await expect.poll(async () => (await ask(phone, { type: 'progress' })).rushes[0].best).toBe(4);
});

test('a rush is played by keys alone, ends after three minutes, and keeps only the best', async ({
  visit,
}) => {
  const page = await visit('#/rush/euclid/7', { prepare: (page) => page.clock.install() });
  const { questions } = await get(page, 'rush/euclid?seed=7');
  await button(page, 'Start').press('Enter');
  await expect(board(page)).toBeFocused();
  for (const { winning_moves } of questions.slice(0, 2))
    await take(page, winning_moves[0].multiple);
  await miss(page, questions[2]);
  await expect(page.getByRole('img', { name: 'Mistakes: 1 of 3' })).toBeVisible();
  await page.clock.fastForward(181_000);
  await expect(result(page)).toContainText('2Time is up. That is your best yet.');
  await expect(result(page)).toBeFocused();
  await expect(region(page, 'What you missed')).toContainText(/Question 3Took/);

  await page.reload();
  await expect(region(page, 'What you missed')).toContainText(/Question 3Took/);
  await goTo(page, 'Play');
  await open(page, 'rush/euclid/7');
  await button(page, 'Start').click();
  for (const question of questions.slice(0, 3)) await miss(page, question);
  await expect(result(page)).toContainText('0That was your third mistake. Your best is 2.');
  await button(page, 'Another rush').click();
  await expect(page).toHaveURL(/#\/rush\/euclid\/\d{6}$/);
  await expect(button(page, 'Start')).toBeVisible();
});

test('a score counts though its rush is left half way, and its first sending is lost', async ({
  visit,
}) => {
  const net = faultyLink();
  net.drops = ({ type }) => type === 'rush';
  const page = await visit('#/rush/euclid/7', { prepare: net.prepare });
  const { questions } = await get(page, 'rush/euclid?seed=7');
  await button(page, 'Start').click();
  await take(page, questions[0].winning_moves[0].multiple);
  await goTo(page, 'Play');
  await expect(region(page, 'Euclid')).toContainText('Best 1');
  net.drops = () => false;
  await page.reload();
  await expect(region(page, 'Euclid')).toBeVisible();
  const read = () => ask(page, { type: 'ping' }).then(() => ask(page, { type: 'progress' }));
  await expect.poll(async () => (await read()).rushes[1].best).toBe(1);
});

test('a mangled link to a rush says so', async ({ visit }) => {
  for (const path of ['chess', 'euclid/99999999999', 'euclid/7/lots']) {
    await expect((await visit(`#/rush/${path}`)).locator('.dead-end')).toBeVisible();
  }
});
