import { expect, expectAccessible, placeOf, SCREENS, SMALL_PHONE } from './support/fixtures.js';
import { test } from './support/network.js';
import {
  board,
  button,
  create,
  matchId,
  move,
  moves,
  open,
  region,
  resign,
  say,
  sitDown,
} from './support/play.js';

const said = (page) => page.getByRole('log', { name: 'Messages' }).locator('.said');

test('players read the spectators only after the end', async ({ visit }) => {
  const [first, second] = await sitDown(visit, { game: 'Euclid' });
  const spectator = await visit(first.url());
  await say(spectator, 'Take two!');
  await expect(said(spectator)).toHaveText(['Take two!']);
  await say(first, 'Hello');
  await expect(said(second)).toHaveText(['Hello']);
  await second.reload();
  await expect(said(second)).toHaveText(['Hello']);
  await expect(said(spectator)).toHaveText(['Take two!']);
  await resign(first);
  await expect(said(second)).toHaveText(['Take two!', 'Hello']);
});

test('chat stays text, is refused with a reason, and can be muted', async ({ visit }) => {
  const [first, second] = await sitDown(visit, { game: 'Euclid' });
  const lines = ['<img src=x onerror=alert(1)>', 'مرحبا بالعالم'];
  for (const line of lines) await say(first, line);
  await expect(said(second)).toHaveText(lines);
  await expect(region(second, 'Chat').locator('img')).toHaveCount(0);

  await say(second, '\u202e');
  await expect(region(second, 'Chat').getByRole('alert')).not.toBeEmpty();

  // A half-typed line outlives the redraw that a move causes.
  const draft = second.getByRole('textbox', { name: 'Message' });
  await draft.fill('Well pl');
  await move(first);
  await expect(moves(second)).toHaveCount(1);
  await expect(draft).toBeFocused();
  await expect(draft).toHaveValue('Well pl');

  await button(second, 'Mute').click();
  await second.reload();
  await expect(region(second, 'Chat')).toContainText('Chat is muted.');
  await expect(said(second)).toHaveCount(0);
});

test('chat that is out of view gives a sign, which leads to it', async ({ visit }) => {
  const [phone, other] = await sitDown(visit, { game: 'Paint Chain', sizes: [31, 3] }, SMALL_PHONE);
  const sign = (page) => page.getByRole('button', { name: /new message/ });
  const place = await placeOf(board(phone));
  await say(other, 'Hello');
  await expect(sign(phone)).toHaveAccessibleName('1 new message');
  await say(other, 'Good luck');
  await expect(sign(phone)).toHaveAccessibleName('2 new messages');
  expect(await placeOf(board(phone))).toEqual(place);
  await expectAccessible(phone);
  for (const screen of SCREENS) {
    await phone.setViewportSize(screen);
    await expect(sign(phone)).toBeInViewport({ ratio: 1 });
  }

  await sign(phone).tap();
  await expect(said(phone).last()).toBeInViewport();
  await expect(sign(phone)).toHaveCount(0);
  await say(phone, 'Thanks');
  await expect(said(other)).toHaveCount(3);
  await expect(sign(other)).toHaveCount(0);

  // What was read stays read.
  await phone.evaluate(() => scrollTo(0, 0));
  await phone.reload();
  await expect(said(phone)).toHaveCount(3);
  await say(other, 'Your move');
  await expect(sign(phone)).toHaveAccessibleName('1 new message');

  await button(phone, 'Mute').tap();
  await phone.evaluate(() => scrollTo(0, 0));
  await say(other, 'Hurry');
  await expect(said(other)).toHaveCount(5);
  await move(phone);
  await expect(moves(phone)).toHaveCount(1);
  await expect(sign(phone)).toHaveCount(0);
});

test('chat stays read after chat in another match is read', async ({ visit }) => {
  const phone = await visit('', SMALL_PHONE);
  const sign = phone.getByRole('button', { name: /new message/ });
  const matches = [];
  for (const text of ['One', 'Two']) {
    const other = await visit(await create(phone, { game: 'Euclid' }));
    await button(other, 'Take the seat').click();
    await say(other, text);
    await sign.tap();
    await expect(sign).toHaveCount(0);
    matches.push(matchId(phone));
    await open(phone, '');
  }
  await open(phone, `match/${matches[0]}`);
  await expect(said(phone)).toHaveText(['One']);
  await expect(said(phone)).not.toBeInViewport();
  await expect(sign).toHaveCount(0);
});

test('the sign leaves room for a warning', async ({ visit, network }) => {
  const phone = await visit(network.to(), {
    ...SMALL_PHONE,
    viewport: { width: 360, height: 600 },
  });
  const other = await visit(new URL(await create(phone, { game: 'Euclid', clock: 600 })).hash);
  await button(other, 'Take the seat').click();
  await say(other, 'Hello');
  const sign = phone.getByRole('button', { name: /new message/ });
  await expect(sign).toBeVisible();
  network.refuse();
  const warning = phone.getByText('The clock may still be running.');
  await expect(warning).toBeVisible();
  expect(await warning.evaluate((line) => line.scrollWidth - line.clientWidth)).toBe(0);
  const { y, height } = await placeOf(sign);
  expect(y + height).toBeLessThanOrEqual((await placeOf(warning)).y + 1);
});

test('the players’ room outlasts a restart, and comes along to a rematch', async ({
  server,
  visit,
}) => {
  const [first, second] = await sitDown(visit, { game: 'Euclid' });
  const address = second.url();
  await second.goto('about:blank');
  await say(first, 'Are you there?');
  await expect(said(first)).toHaveCount(1);
  await server.stop('SIGKILL');
  await server.restart();
  await second.goto(address);
  await expect(said(second)).toHaveText(['Are you there?']);
  await resign(first);
  await button(first, 'Rematch').click();
  await button(second, 'Accept rematch').click();
  await expect(button(second, 'Resign')).toBeVisible();
  await expect(said(second)).toHaveText(['Are you there?']);
});

for (const [lost, direction] of [
  ['line', 'up'],
  ['reply', 'down'],
]) {
  test(`chat is marked unsent, and then lands once, when the ${lost} is lost`, async ({
    visit,
    network,
  }) => {
    const far = await visit();
    const near = await visit(network.to(await create(far, { game: 'Euclid' })));
    await button(near, 'Take the seat').click();
    await expect(region(near, 'Chat')).toBeVisible();
    network.blackHole(direction);
    await say(near, 'Hello');
    await expect(near.getByText('Reconnecting…')).toBeVisible();
    await expect(near.locator('.unsent')).toHaveText('sending… Hello');
    await expect(said(near)).toHaveCount(0);
    network.restore();
    await expect(near.locator('.unsent')).toHaveCount(0);
    await say(near, 'Again');
    for (const page of [near, far]) await expect(said(page)).toHaveText(['Hello', 'Again']);
  });
}

test.describe('with chat turned off', () => {
  test.use({ serverFlags: ['--no-chat'] });

  test('the page offers none', async ({ visit }) => {
    const [first] = await sitDown(visit, { game: 'Euclid' });
    await expect(region(first, 'Moves')).toBeVisible();
    await expect(region(first, 'Chat')).toHaveCount(0);
  });
});
