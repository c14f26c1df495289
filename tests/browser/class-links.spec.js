// The class links that the first release made.

import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import { board, button, move, open, region, resign, result, status } from './support/play.js';
import { ask, playUntilResult, take, winOut } from './support/study.js';

async function join(visit, address, name, options) {
  const page = await visit(address, options);
  await page.getByLabel('Your name, for your teacher').fill(name);
  if (options) await expectAccessible(page);
  await button(page, 'Go to my match').click();
  await expect(status(page)).toContainText('Your turn');
  return page;
}

test('one link gives each pupil a match, and the teacher a live wall', async ({ visit }) => {
  const path = '/wall/maths/euclid/45-19?moves=1.1&seat=0&bot=perfect';
  const teacher = await visit(`#${path}`);
  await expect(teacher.getByText('Nobody has joined yet.')).toBeVisible();
  const address = await teacher.getByRole('textbox', { name: 'Link for pupils' }).inputValue();

  const ada = await join(visit, address, 'Ada');
  const bob = await join(visit, address, '<b>Bob</b>', PHONE);
  expect(ada.url()).not.toBe(bob.url());
  await expect(board(bob)).toHaveAccessibleName(/Piles of 7 and 19/);
  const boards = region(teacher, 'Pupils').getByRole('link');
  await expect(boards).toContainText(['Ada', '<b>Bob</b>']);
  expect((await ask(teacher, 'matches')).matches).toEqual([]);

  const match = ada.url();
  await ada.goto(address);
  await button(ada, 'Go to my match').click();
  await expect(ada).toHaveURL(match);

  await take(bob, 1);
  await expect(boards.nth(1).getByRole('img')).toHaveAccessibleName('Piles of 7 and 5.');
  await expect(boards.nth(1)).toContainText('Playing');
  await teacher.getByRole('checkbox', { name: 'Show who holds the win' }).check();
  await expect(boards).toContainText(['Holds the win', 'Slipped at move 3']);
  await winOut(ada);
  await expect(boards.first()).toContainText('Won');
  await expect(teacher.getByText('2 pupils: 1 playing, 1 won.')).toBeVisible();
  await expectAccessible(teacher);

  await playUntilResult(bob, () => move(bob));
  await expect(result(bob)).toContainText('You lost');
  await button(bob, 'Try again').tap();
  await expect(boards.nth(1)).toContainText(/Holds the win.*try 2/);
  await expect(boards).toHaveCount(2);

  await button(ada, 'Rematch').click();
  await resign(ada);
  const cheat = await join(visit, address.replace('45-19?moves=1.1&', '4-4?'), 'Cy');
  await take(cheat, 1);
  await expect(boards.nth(2)).toContainText(/Not the set task.*1 move/);
  await expect(boards.first()).toContainText('Won');
  await expect(teacher.getByText('3 pupils: 1 playing, 1 won.')).toBeVisible();

  await teacher.evaluate((wall) => localStorage.setItem('lastmove:/:walls', `1${wall}`), path);
  await open(teacher, 'classes');
  await teacher.getByRole('link', { name: /Euclid wall/ }).click();
  await boards.nth(1).click();
  await expect(teacher).toHaveURL(bob.url());
  await expect(status(teacher)).toContainText('You are watching.');
});

test('a second name on one device is another player, and renames nobody', async ({ visit }) => {
  const path = (group) => `class/${group}/euclid/25-7?seat=0&bot=easy`;
  const tablet = await join(visit, `#/${path('maths')}`, 'Ada');
  const adas = tablet.url();
  async function joinAs(group, name) {
    await open(tablet, path(group));
    await tablet.getByLabel('Your name, for your teacher').fill(name);
    await button(tablet, 'Go to my match').click();
    await expect(tablet.locator('.seats')).toContainText(name);
    return tablet.url();
  }
  const bobs = await joinAs('maths', 'Bob');
  expect(bobs).not.toBe(adas);
  await joinAs('club', 'Ada L');
  expect(await joinAs('maths', 'Ada')).toBe(adas);
  expect(await joinAs('maths', 'Bob')).toBe(bobs);
  const teacher = await visit(`#/${path('maths').replace('class', 'wall')}`);
  await expect(region(teacher, 'Pupils').locator('.player')).toHaveText(['Ada', 'Bob']);
});

test('a wall shows more pupils than one page or one socket holds', async ({ server, visit }) => {
  const teacher = await visit('#/wall/big/paint_chain/23-3?seat=0&bot=easy');
  await expect(teacher.getByText('Nobody has joined yet.')).toBeVisible();
  await teacher.evaluate(
    async (address) => {
      const game = { kind: 'paint_chain', beads: 23, paint: 3 };
      const create = { type: 'create', game, seat: 0, bot: 'easy', private: true, group: 'big' };
      for (let pupil = 1; pupil <= 130; pupil++) {
        const socket = new WebSocket(address);
        await new Promise((resolve) => {
          socket.onopen = () => {
            socket.send(JSON.stringify({ type: 'hello', name: `Pupil ${pupil}` }));
            socket.send(JSON.stringify(create));
          };
          socket.onmessage = ({ data }) => JSON.parse(data).type === 'match' && resolve();
        });
        socket.close();
      }
    },
    `${server.url.replace('http', 'ws')}ws`,
  );
  await expect(teacher.getByText('130 pupils: 130 playing, 0 won.')).toBeVisible();
  await expect(region(teacher, 'Pupils').getByRole('link').last()).toContainText('Pupil 130');
});
