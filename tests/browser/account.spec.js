import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import {
  button,
  create,
  PASSWORD,
  region,
  register,
  resign,
  seat,
  submit,
} from './support/play.js';

const me = (page) => page.getByTitle('Your name and account');
const BOT_MATCH = { game: 'Euclid', sizes: [25, 7], opponent: 'The bot' };

test('a guest chooses a name, and is marked as a guest', async ({ visit }) => {
  const page = await visit('#/account', PHONE);
  const form = await submit(page, 'Choose a name', '\u200b\u200b');
  await expect(form.getByRole('alert')).not.toBeEmpty();
  await submit(page, 'Choose a name', '<b>WWWWWWWWWWWWWWWWW</b>');
  await expect(me(page)).toHaveText('<b>WWWWWWWWWWWWWWWWW</b>');
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Play', exact: true }).click();
  await create(page, BOT_MATCH);
  await expect(seat(page, 0)).toContainText('<b>WWWWWWWWWWWWWWWWW</b>');
  await expect(seat(await visit(page.url()), 0).locator('.tag')).toHaveText('guest');
  await expect(seat(page, 1).locator('.tag')).toHaveText('bot');
  await expectAccessible(page);
});

test('an account keeps its history, and signs in and out elsewhere', async ({ visit }) => {
  const home = await visit();
  await create(home, BOT_MATCH);
  await resign(home);
  await me(home).click();
  await submit(home, 'Create an account', 'Sophie', PASSWORD);
  await expect(me(home)).toHaveText('Sophie');

  const away = await visit('#/account');
  const form = await submit(away, 'Sign in', 'Sophie', 'not the password');
  await expect(form.getByRole('alert')).not.toBeEmpty();
  await submit(away, 'Sign in', 'Sophie', PASSWORD);
  await expect(me(away)).toHaveText('Sophie');
  await me(away).click();
  await expect(region(away, 'Change password')).toBeVisible();
  await expectAccessible(away);
  await away.getByRole('link', { name: 'Profile and matches' }).click();
  await expect(region(away, 'Matches')).toContainText('Lost');

  await me(home).click();
  await button(home, 'Sign out everywhere').click();
  for (const page of [home, away]) await expect(me(page)).toHaveText(/^Guest \d+/);
});

test('a new password keeps this browser signed in, and deleting ends the account', async ({
  visit,
}) => {
  const page = await register(visit, 'Maryam');
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  await expect(me(tab)).toHaveText('Maryam');
  await me(page).click();
  await submit(page, 'Change password', PASSWORD, 'another password');
  await expect(page.getByText('Your password is changed')).toBeVisible();
  await tab.reload();
  await expect(me(tab)).toHaveText('Maryam');

  await submit(page, 'Delete account', 'another password');
  await expect(me(page)).toHaveText(/^Guest \d+/);
  const form = await submit(page, 'Sign in', 'Maryam', 'another password');
  await expect(form.getByRole('alert')).not.toBeEmpty();
});

test.describe(() => {
  test.use({ serverFlags: ['--no-rate-limits'] });

  test('a long history comes a page at a time', async ({ visit }) => {
    const page = await register(visit, 'Ada');
    await page.evaluate(async () => {
      const { packed } = await import(document.querySelector('[type=module]').src);
      const { request } = packed['net/socket.js'];
      for (let played = 0; played < 21; played++) {
        const { match } = await request({ type: 'create', game: { kind: 'euclid' }, bot: 'easy' });
        await request({ type: 'resign', match });
        await request({ type: 'unwatch', match });
      }
    });
    const reader = await visit('#/player/Ada');
    const rows = region(reader, 'Matches').getByRole('link');
    await expect(rows).toHaveCount(20);
    await button(reader, 'Older matches').click();
    await expect(rows).toHaveCount(21);
    await expect(button(reader, 'Older matches')).toHaveCount(0);
  });
});
