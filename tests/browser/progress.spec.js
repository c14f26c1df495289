// The ladder, and the streaks and lessons that follow a player.

import { enrol } from './support/classes.js';
import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import { faultyLink } from './support/link.js';
import {
  ask,
  button,
  goTo,
  open,
  PASSWORD,
  region,
  resign,
  result,
  status,
  stored,
  submit,
} from './support/play.js';
import { hintButton, link, playBySolver, playUntilResult, take, winOut } from './support/study.js';

const tiles = (page) => page.locator('.attainments strong');
const ladder = (page) => region(page, 'Ladder');

/** Waits for a new match on a rung, and gives it. */
async function onRung(page, rung) {
  await expect(ladder(page)).toContainText(`Rung ${rung} of 8`);
  await expect(result(page)).toHaveCount(0);
  return stored(page);
}

test('the ladder is climbed rung by rung, up to beating perfect', async ({ visit }) => {
  test.slow();
  const page = await visit();

  await button(region(page, 'Euclid'), 'Play').click();
  const bots = ['easy', 'easy', 'medium', 'medium', 'hard', 'hard', 'perfect', 'perfect'];
  for (const [index, bot] of bots.entries()) {
    const rung = index + 1;
    expect((await onRung(page, rung)).seats).toContainEqual(expect.objectContaining({ bot }));
    await winOut(page);
    await expect(result(page)).toContainText(rung < 8 ? `climbed rung ${rung}.` : 'whole ladder');
    await expect(page.locator('.ending.triumph')).toHaveCount(Number(bot === 'perfect'));
    if (rung < 8) await button(page, `Play rung ${rung + 1}`).click();
  }
  await expect(result(page)).toContainText('You won against the perfect bot');
  await expect(button(page, 'Rematch')).toHaveCount(0);
  await expect(link(result(page), 'Try Rush')).toHaveAttribute('href', '#/rush/euclid');
  await expectAccessible(page);
  await goTo(page, 'Play');
  await expect(region(page, 'Euclid')).toContainText('Rung 8');
  await expect(region(page, 'Euclid').locator('.primary')).toHaveText('Rush');
  await expect(region(page, 'Paint Chain')).not.toContainText('Rung');
});

test('a hint is warned of, and neither it nor a loss climbs a rung', async ({ visit }) => {
  const page = await visit('', PHONE);
  await button(region(page, 'Paint Chain'), 'Play').tap();
  await onRung(page, 1);
  await page.getByText('Table of values').tap();
  await expect(page.locator('.values dd').first()).toHaveText('1');
  await hintButton(page).tap();
  await expectAccessible(page);
  await button(page, 'Keep thinking').click();
  await expect(ladder(page)).toContainText('without a hint to climb');
  await expect(region(page, 'Hints').locator('p')).toHaveCount(0);

  await hintButton(page).click();
  await button(page, 'Take the hint').click();
  await expect(region(page, 'Hints')).toContainText('You can win from here');
  await page.reload();
  await expect(ladder(page)).toContainText('this match will not climb it');
  await hintButton(page).click();
  await expect(region(page, 'Hints')).toContainText('You can win from here');
  await winOut(page, 3);
  await expect(result(page)).toContainText('You took a hint, so rung 1 is still to climb.');

  await button(page, 'Play rung 1').click();
  await onRung(page, 1);
  await resign(page);
  await expect(button(page, 'Play rung 1')).toBeVisible();
});

test('a rung is on no public list, and its won retry leads back to the ladder', async ({
  visit,
}) => {
  const [page, watcher] = [await visit(), await visit('#/watch')];
  await button(region(page, 'Paint Chain'), 'Play').click();
  expect(await onRung(page, 1)).toMatchObject({ private: true });
  await expect(region(watcher, 'Live now')).toContainText('Nobody is playing');
  await resign(page);
  await button(page, 'Play it out').click();
  await expect(result(page)).toHaveCount(0);
  await winOut(page, 3);
  await expect(result(page)).toContainText('That was practice.');
  await button(page, 'Play rung 1').click();
  await onRung(page, 1);
});

test('a guest’s progress follows them to an account and another device', async ({ visit }) => {
  const page = await visit('#/puzzles/euclid/1/3');
  await expect(link(page, 'Lesson')).toBeVisible();
  await expect(link(page, 'Set for a class')).toHaveCount(0);
  await ask(page, { type: 'open_class', title: 'Year 9' });
  await page.reload();
  await expect(link(page, 'Set for a class')).toHaveAttribute(
    'href',
    '#/classes/set?puzzle=euclid/1/3',
  );
  await winOut(page);
  await open(page, 'learn/euclid/1');
  await take(page, 3);
  await expect(result(page)).toContainText('Solved');
  await open(page, 'account');
  await submit(page, 'Create an account', 'Ada', PASSWORD);
  await expect(tiles(page)).toHaveText(['1', '1 of 9']);

  const phone = await visit('', PHONE);
  await expect(region(phone, 'Euclid')).toBeVisible();
  await expect(region(phone, 'Your progress')).toHaveCount(0);
  await open(phone, 'account');
  await submit(phone, 'Sign in', 'Ada', PASSWORD);
  await expect(tiles(phone)).toHaveText(['1', '1 of 9']);

  const stranger = await visit('#/player/Ada', PHONE);
  await expect(tiles(stranger)).toHaveText(['1', '1 of 9']);
  await expect(region(stranger, 'Euclid ladder')).toContainText('Rung 1 of 8');
  await expectAccessible(stranger);
});

test('work outlasts a lost answer and a reload, in the order it was done', async ({ visit }) => {
  const net = faultyLink();
  const page = await visit('#/puzzles/euclid/1/3', { prepare: net.prepare });
  await expect(page.locator('.streak dd')).toHaveText(['0', '0']);
  net.down = false;
  await winOut(page);
  await net.cut();
  await expect(result(page)).toContainText('Your streak is 1.');

  await open(page, 'puzzles/euclid/1/4');
  await expect(status(page)).toContainText('Your turn');
  net.up = false;
  await playBySolver(page, { wins: false });
  await button(page, 'Try again').click();
  await winOut(page);
  await page.reload();
  await expect(page.locator('.streak dd')).toHaveText(['0', '1']);
  expect((await ask(page, { type: 'progress' })).solved).toEqual(['euclid/1/3', 'euclid/1/4']);
});

test('unsent work waits for its own player, and is not credited to the next', async ({ visit }) => {
  const net = faultyLink();
  // No socket carries work until this is set, however often the page reconnects.
  let isDelivered = false;
  net.drops = ({ type }) => type === 'solve' && !isDelivered;
  const page = await visit('#/learn/euclid/1', { prepare: net.prepare });
  await expect.poll(() => net.sent.map(({ type }) => type)).toContain('progress');
  await take(page, 3);
  await expect.poll(() => net.sent.map(({ type }) => type)).toContain('solve');

  const useToken = (token) =>
    page.evaluate(async (next) => {
      const { packed } = await import(document.querySelector('[type=module]').src);
      const from = (path) => packed[path];
      const [session, socket] = await Promise.all(['net/session.js', 'net/socket.js'].map(from));
      const last = session.savedToken();
      session.saveToken(next);
      socket.reconnect();
      return last;
    }, token);
  const first = await useToken(null);
  isDelivered = true;
  await goTo(page, 'Play');
  expect(
    (await ask(page, { type: 'ping' }).then(() => ask(page, { type: 'progress' }))).games[1].steps,
  ).toEqual([]);
  await expect(tiles(page)).toHaveCount(0);
  await useToken(first);
  await expect(tiles(page).last()).toHaveText('1 of 9');
});

test('what the release kept in a browser is carried over, once it can be', async ({ visit }) => {
  const net = faultyLink();
  net.drops = ({ type }) => type === 'carry_over';
  const page = await visit('#/watch', { prepare: net.prepare });
  const released = {
    streak: '2',
    'best-streak': '7',
    'puzzles-scored': 'euclid/1/3 euclid/1/4 chess/1/1 euclid/9/x',
    'puzzles-solved': 'euclid/1/3 euclid/1/4',
    'lesson-euclid': '4 2 1 999',
  };
  await page.evaluate((kept) => {
    for (const name in kept) localStorage.setItem(`lastmove:/:${name}`, kept[name]);
  }, released);
  const carried = () => net.sent.filter(({ type }) => type === 'carry_over');
  await page.reload();
  await expect.poll(carried).not.toEqual([]);

  net.drops = () => false;
  await page.reload();
  await goTo(page, 'Play');
  await expect(tiles(page)).toHaveText(['2', '3 of 9']);
  await expect(region(page, 'Your progress')).toContainText('Best 7');
  net.sent = [];
  await page.reload();
  await open(page, 'puzzles/euclid/1/3');
  await winOut(page);
  await expect(result(page)).toContainText('You have met this one before');
  expect(carried()).toEqual([]);
});

/** Sets `tasks` for a class of one. */
async function assign(visit, tasks, hints) {
  const [teacher, pupil] = [await visit('#/watch'), await visit('#/watch', PHONE)];
  const opened = await ask(teacher, { type: 'open_class', title: 'Year 9' });
  const terms = { class: opened.class, title: 'Week 1', tasks, hints };
  const { assignment } = await ask(teacher, { type: 'assign', ...terms });
  await open(pupil, `join/${opened.code}`);
  await enrol(pupil, 'Fay');
  const mark = async () => (await ask(pupil, { type: 'assignment', assignment })).marks[0];
  return { teacher, pupil, assignment, mark };
}

test('a task’s hints are counted or refused, and it is retried only whole', async ({ visit }) => {
  const game = { kind: 'euclid', piles: [25, 7] };
  const { teacher, pupil, assignment, mark } = await assign(visit, [{ game }], true);
  const { match } = await ask(pupil, { type: 'attempt', assignment, task: 0 });
  await open(pupil, `match/${match}`);
  await hintButton(pupil).click();
  await expect(region(pupil, 'Hints')).toContainText('You can win from here');
  await ask(teacher, { type: 'change_assignment', assignment, hints: false });
  await expect(pupil.getByRole('main')).toContainText('Your teacher has turned hints off.');
  await expect(ask(pupil, { type: 'hint', match })).rejects.toThrow();
  await expect(pupil.getByRole('main')).not.toContainText('The idea.');

  await take(pupil, 1);
  await playUntilResult(pupil, () => take(pupil, 1));
  await button(pupil, 'Show move 1').click();
  await expect(pupil.getByText(/Rematch|from here/)).toHaveCount(0);
  await button(pupil, 'Back to the result').click();
  await button(pupil, 'Try again').click();
  await expect(status(pupil)).toContainText('Your turn');
  await expect(region(pupil, 'Hints')).toHaveCount(0);
  await winOut(pupil);
  await expect(link(pupil, 'Back to the assignment')).toHaveAttribute(
    'href',
    `#/assignment/${assignment}`,
  );
  expect(await mark()).toMatchObject({ tries: 2, solved_on: 2, hints: 1 });
});

test('a lesson that is a task has its own steps, and obeys hints off', async ({ visit }) => {
  const { teacher, pupil, assignment, mark } = await assign(visit, [{ lesson: 'euclid' }], false);
  const query = `?assignment=${assignment}&task=0`;
  await ask(pupil, { type: 'solve', lesson: 'euclid', step: 8 });
  await open(pupil, `learn/euclid${query}`);
  await expect(link(pupil, 'Step 8: The losing wedge')).toBeAttached();
  await expect(pupil.getByRole('main')).toContainText('Your teacher has turned hints off.');
  await take(pupil, 1);
  await button(pupil, 'Try again').click();
  await take(pupil, 3);
  await link(pupil, 'Next step').click();
  await expect(pupil).toHaveURL((url) => url.hash === `#/learn/euclid/2${query}`);
  await expect(link(pupil, 'Step 1: Empty a pile, done')).toBeAttached();
  expect(await mark()).toMatchObject({ steps: [1], missed_steps: [1], solved: false });
  await expect(pupil.getByRole('link', { name: 'Week 1' })).toHaveAttribute(
    'href',
    `#/assignment/${assignment}`,
  );

  await open(pupil, `learn/euclid/9${query}`);
  await button(pupil, 'Move second').click();
  await winOut(pupil);
  await expect(link(pupil, 'Step 2 is still to do')).toBeVisible();

  await open(teacher, `learn/euclid/1${query}`);
  await expect(teacher.getByRole('main')).toContainText('nothing here is marked');
  await open(pupil, `learn/paint_chain/1${query}`);
  await expect(pupil.getByRole('main')).toContainText('not that task');
});
