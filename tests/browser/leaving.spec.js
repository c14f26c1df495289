// Signing in and out, being signed out, and opponents who go.

import { expect, expectAccessible, SMALL_PHONE } from './support/fixtures.js';
import { test } from './support/network.js';
import {
  ask,
  button,
  choose,
  create,
  move,
  moves,
  open,
  PASSWORD,
  region,
  register,
  resign,
  result,
  seat,
  status,
  submit,
} from './support/play.js';

const me = (page) => page.getByTitle('Your name and account');
const signedOut = (page) => region(page, 'You are signed out');
const BOT_MATCH = { game: 'Euclid', sizes: [45, 19], opponent: 'The bot' };

async function inviteRated(host) {
  const body = { type: 'create', game: { kind: 'paint_chain' }, rated: true };
  await open(host, `match/${(await ask(host, body)).match}`);
  return host.url();
}

/** Ada and Emmy each make a move in an untimed rated match. Gives the one on turn first. */
async function playRated(visit) {
  const [ada, emmy] = [await register(visit, 'Ada'), await register(visit, 'Emmy')];
  await emmy.goto(await inviteRated(ada));
  await expect(region(emmy, 'Invitation')).toContainText('no move for 3 days loses');
  await button(emmy, 'Take the seat').click();
  await expect(button(ada, 'Resign')).toBeVisible();
  const players = (await seat(ada, 0).textContent()).includes('Ada') ? [ada, emmy] : [emmy, ada];
  await expect(status(players[0])).toContainText('Move within 3 days, or the match is aborted.');
  for (const page of players) await move(page);
  await expect(moves(ada)).toHaveCount(2);
  return { ada, emmy, players };
}

test('a rated match states its days, and ends when a player is deleted', async ({ visit }) => {
  const { ada, emmy, players } = await playRated(visit);
  await expect(status(players[0])).toContainText('Move within 3 days, or you lose.');
  await expect(status(players[1])).toContainText('They lose in 3 days without a move.');
  await me(emmy).click();
  await submit(emmy, 'Delete account', PASSWORD);
  await expect(signedOut(emmy)).toContainText('Your account is deleted.');
  await expect(result(ada)).toContainText('Your opponent is no longer on this server.');
  await expect(button(ada, 'Rematch')).toHaveCount(0);
  await ada.reload();
  await expect(ada.locator('.seat', { hasText: 'Deleted player' })).not.toContainText(/[+−]\d/);
  await expect(ada.getByRole('link', { name: /^Challenge / })).toHaveCount(0);
});

test('a ban is explained until that is read, and ends the match', async ({ server, visit }) => {
  const { ada, emmy } = await playRated(visit);
  const address = emmy.url();
  await server.command('player', 'ban', 'Emmy');
  await expect(signedOut(emmy)).toContainText('You have been banned');
  await expect(result(ada)).toContainText('You won');
  await expect(me(emmy)).toHaveText(/^Guest \d+/);
  await emmy.reload();
  await expect(signedOut(emmy)).toContainText('You have been banned');
  await expectAccessible(emmy);
  await button(emmy, 'Continue as a guest').click();
  await expect(emmy).toHaveURL(address);
  await expect(result(emmy)).toContainText('One of the players is no longer on this server.');
});

test('a password reset takes a private history off the screen', async ({ server, visit }) => {
  const page = await register(visit, 'Ada');
  await create(page, BOT_MATCH);
  await resign(page);
  await open(page, 'player/Ada');
  await expect(region(page, 'Matches')).toContainText('Lost');
  await server.command('player', 'reset-password', 'Ada');
  await expect(signedOut(page)).toContainText('Your password was changed or reset');
  await expect(region(page, 'Matches')).toHaveCount(0);
  await expect(page.locator('.account-card h2').first()).toHaveText('Sign in');
});

test('a rated invitation is returned to after registering, or signing in', async ({ visit }) => {
  const address = await inviteRated(await register(visit, 'Ada'));
  for (const form of ['Create an account', 'Sign in']) {
    const page = await visit(address, SMALL_PHONE);
    await expect(region(page, 'Invitation').getByText('Untimed · Rated')).toBeInViewport();
    await page.getByRole('link', { name: 'Sign in to play rated' }).click();
    await expect(region(page, 'Sign in').locator('input').last()).toBeInViewport();
    await submit(page, form, 'Emmy', PASSWORD);
    await expect(button(page, 'Take the seat')).toBeVisible();
    await expect(page).toHaveURL(address);
  }
});

test('the home page’s link to sign in leads to that form', async ({ visit }) => {
  const page = await visit();
  await (await choose(page, 'Euclid', 'Anyone')).getByRole('link', { name: /^Sign in/ }).click();
  await expect(page).toHaveURL(/account\?next=%2F$/);
  await expect(page.locator('.account-card h2').first()).toHaveText('Sign in');
});

test('a guest with a match is warned before signing in, and gets it back', async ({ visit }) => {
  await register(visit, 'Ada');
  const page = await visit('', SMALL_PHONE);
  const address = await create(page, BOT_MATCH);
  await open(page, 'account');
  await submit(page, 'Sign in', 'Ada', PASSWORD);
  await expect(page.getByRole('dialog')).toContainText('You have unfinished matches');
  await expect(me(page)).toHaveText(/^Guest/);
  await button(page, 'Sign in anyway').click();
  await expect(me(page)).toHaveText('Ada');
  await expect(region(page, 'Euclid')).toBeVisible();
  await open(page, 'account');
  await button(page, 'Sign out').click();
  await expect(me(page)).toHaveText(/^Guest \d+/);
  await expect(signedOut(page)).toHaveCount(0);
  await page.goto(address);
  await expect(status(page)).toContainText('Your turn');
});

for (const [lost, direction] of [
  ['request', 'up'],
  ['reply', 'down'],
]) {
  test(`changes to an account are reported truly when the ${lost} is lost`, async ({
    visit,
    network,
  }) => {
    const page = await visit(network.to('#/account'));
    const submitAndLose = async (title, ...values) => {
      await expect(region(page, title)).toBeVisible();
      network.blackHole(direction);
      const form = await submit(page, title, ...values);
      await expect(page.getByText('Reconnecting…')).toBeVisible();
      network.restore();
      return form;
    };
    await submitAndLose('Create an account', 'Ada', PASSWORD);
    await expect(page.getByText('Your account is ready.')).toBeVisible();
    await me(page).click();
    const refused = await submitAndLose('Change password', 'not the password', 'another password');
    await expect(refused.getByRole('alert')).toHaveText('That is not your password.');
    await submitAndLose('Change password', PASSWORD, 'another password');
    await expect(page.getByText('Your password is changed')).toBeVisible();
    await submitAndLose('Delete account', 'another password');
    await expect(signedOut(page)).toContainText('Your account is deleted.');
  });
}
