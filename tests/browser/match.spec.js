import { readFile } from 'node:fs/promises';
import { expect, expectAccessible, test } from './support/fixtures.js';
import { faultyLink } from './support/link.js';
import {
  board,
  button,
  choose,
  create,
  fillCustom,
  move,
  moves,
  playOut,
  resign,
  result,
  seat,
  sitDown,
  status,
  stored,
} from './support/play.js';
import { startProxy } from './support/proxy.js';

async function invite(page, game) {
  await button(await choose(page, game, 'A friend'), 'Create match').click();
  return page.getByLabel('Invitation link').inputValue();
}

async function inviteAndFinish(visit, address) {
  const host = await visit(address);
  const guest = await visit(await invite(host, 'Euclid'));
  await button(guest, 'Take the seat').click();
  const [winner, loser] = await playOut([host, guest]);
  await expect(result(winner)).toContainText('You won');
  await expect(result(loser)).toContainText('You lost');
  return host;
}

for (const game of ['Paint Chain', 'Euclid']) {
  test(`two players finish ${game} while a third watches`, async ({ visit }) => {
    const host = await visit();
    const link = await invite(host, game);
    await expect(host.getByRole('img', { name: 'QR code' })).toHaveJSProperty('complete', true);
    await expect(host.getByRole('img', { name: 'QR code' })).not.toHaveJSProperty(
      'naturalWidth',
      0,
    );
    await expect(host.getByText('--listen 0.0.0.0')).toBeVisible();
    await expectAccessible(host);

    const guest = await visit(link);
    await button(guest, 'Take the seat').click();
    await expect(guest.getByRole('application')).toBeVisible();
    const spectator = await visit(link);
    await expect(status(spectator)).toContainText('You are watching.');
    await expect(host.getByRole('img', { name: '1 spectator' })).toBeVisible();
    await expectAccessible(host);

    await board(spectator).click({ position: { x: 300, y: 40 } });
    await expect(spectator.getByRole('application')).toHaveCount(0);
    await expect(button(spectator, 'Resign')).toHaveCount(0);

    const [winner, loser] = await playOut([host, guest]);
    await expect(result(winner)).toContainText('You made the last move.');
    await expect(result(loser)).toContainText('You lost');
    const match = await stored(host);
    await expect(result(spectator)).toContainText(match.seats[match.result.winner].name);
    await expect(moves(spectator)).toHaveText(await moves(host).allTextContents());
    await expect(moves(spectator)).toHaveCount(match.ply - match.opening);
    await expect(button(spectator, 'Rematch')).toHaveCount(0);
    await expectAccessible(winner);
  });
}

test.describe(() => {
  test.use({ serverUrl: process.env.LASTMOVE_URL });

  test('two players finish a match', { tag: '@proxy' }, ({ visit }) => inviteAndFinish(visit, ''));
});

test('the page works under a sub-path on a plain-http address', async ({ server, visit }) => {
  const proxy = await startProxy(server.url, '/games/');
  try {
    const address = `http://lan.test:${proxy.port}/games/`;
    const page = await inviteAndFinish(visit, address);
    expect(await page.evaluate(() => isSecureContext)).toBe(false);

    await button(page, 'Share').click();
    const replay = page.url().replace('#/match/', 'm/');
    await expect(page.getByRole('textbox', { name: 'Replay link' })).toHaveValue(replay);
    expect(page.url()).toContain(`${address}#/match/`);
    await expect(page.getByText('works only on this computer')).toHaveCount(0);
    await button(page, 'Copy').click();
    await expect(button(page, 'Copied')).toBeVisible();
    await page.keyboard.press('Escape');
    const message = page.getByRole('textbox', { name: 'Message' });
    await message.press('ControlOrMeta+V');
    await expect(message).toHaveValue(replay);
  } finally {
    proxy.close();
  }
});

test('the creator can take the other seat as a second guest', async ({ visit }) => {
  const host = await visit();
  await invite(host, 'Euclid');
  const opening = host.context().waitForEvent('page');
  await host.getByRole('link', { name: 'Try the other seat in a new tab' }).click();
  const tab = await opening;
  await button(tab, 'Join as a second guest').click();
  await expect(tab.getByRole('application')).toBeVisible();
  await tab.reload();
  await host.reload();
  const [winner] = await playOut([host, tab]);
  await expect(result(winner)).toContainText('You won');
});

test('two tabs of one player both stay current', async ({ visit }) => {
  const [first, second] = await sitDown(visit, { game: 'Paint Chain', sizes: [20, 2] });
  const tab = await first.context().newPage();
  await tab.goto(first.url());
  await expect(tab).toHaveTitle(/Your turn/);
  await move(tab);
  await expect(moves(first)).toHaveText(['0–1']);
  await expect(first).not.toHaveTitle(/Your turn/);
  await expect(second).toHaveTitle(/Your turn/);
  await tab.close();
  await move(second);
  await move(first);
  await expect(moves(second)).toHaveText(['0–1', '2–3', '4–5']);
  await expect(seat(second, 0)).not.toContainText('Away');
});

test('a late spectator steps back through the moves and returns to live', async ({ visit }) => {
  const [first, second] = await sitDown(visit, { game: 'Euclid', sizes: [45, 19] });
  await move(first, 'End');
  await move(second);
  const spectator = await visit(first.url());
  await button(spectator, 'Start').click();
  await expect(board(spectator)).toHaveAccessibleName(/Piles of 45 and 19/);
  await spectator.keyboard.press('ArrowRight');
  await move(first);
  await expect(moves(spectator)).toHaveCount(3);
  await expect(board(spectator)).toHaveAccessibleName(/Piles of 7 and 19/);
  await button(spectator, 'Back to live').click();
  await expect(board(spectator)).toHaveAccessibleName(/Piles of 7 and 5/);
});

test('a finished match can be replayed and downloaded', async ({ visit }) => {
  const [first, second] = await sitDown(visit, { game: 'Euclid', sizes: [25, 7] });
  await move(first, 'End');
  await resign(second);
  const reader = await visit(first.url());
  await expect(result(reader)).toContainText('resigned');
  const downloading = reader.waitForEvent('download');
  await reader.getByRole('link', { name: 'Download' }).click();
  const saved = JSON.parse(await readFile(await (await downloading).path(), 'utf8'));
  expect(saved).toMatchObject({ moves: [{ multiple: 3 }], result: { reason: 'resigned' } });
});

test('a bad size, a bad clock and a bad link are explained', async ({ visit }) => {
  const page = await visit();
  await fillCustom(page, { game: 'Paint Chain', sizes: [8, 9], clock: 2 });
  const dialog = page.getByRole('dialog');
  await button(page, 'Create match').click();
  await expect(dialog.getByRole('alert')).toContainText('5 seconds');
  await expectAccessible(page);
  await dialog.getByLabel('Seconds').fill('20');
  await button(page, 'Create match').click();
  await expect(dialog.getByRole('alert')).toHaveText('A move paints 1 to 8 beads.');

  await page.goto(`${page.url()}#/match/nonsense`);
  await expect(page.getByRole('main')).toContainText('There is no match with that id.');
});

test('a waiting match can be cancelled', async ({ visit }) => {
  const host = await visit();
  const guest = await visit(await create(host, { game: 'Euclid' }));
  await expect(button(guest, 'Take the seat')).toBeVisible();
  await button(host, 'Cancel match').click();
  await expect(result(guest)).toContainText('Match cancelled');
  await expect(result(guest)).toContainText(/Guest \d+. cancelled the invitation/);
  await expect(button(guest, 'Take the seat')).toHaveCount(0);
});

test('whoever is too late for the last seat is told so, and watches', async ({ visit }) => {
  const link = faultyLink();
  const host = await visit();
  const address = await create(host, { game: 'Euclid' });
  const [quick, slow] = [await visit(address), await visit(address, { prepare: link.prepare })];
  await expect(button(slow, 'Take the seat')).toBeVisible();
  link.hold();
  await button(quick, 'Take the seat').click();
  await expect(status(host)).toContainText('Your turn');
  await button(slow, 'Take the seat').click();
  link.release();
  await expect(slow.getByRole('alert')).not.toBeEmpty();
  await expect(status(slow)).toContainText('You are watching.');
  await expect(slow.locator('.seat.free')).toHaveCount(0);
});
