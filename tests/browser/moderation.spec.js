// From an abusive line to clean pages. The cluster's tests run the first across two nodes.

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import {
  ask,
  button,
  open,
  PASSWORD,
  region,
  register,
  say,
  seat,
  submit,
} from './support/play.js';
import { BINARY } from './support/server.js';

const RUDE = 'Admin you oaf';
const INSULT = 'Nobody <b>wants</b> you here';

const dialog = (page) => page.getByRole('dialog');
const tab = (page, name) => page.getByRole('main').getByRole('link', { name, exact: true });

/** Makes a match between two pages, and opens it on both. */
async function seatBoth(host, guest, terms = {}) {
  const { match } = await ask(host, { type: 'create', game: { kind: 'euclid' }, ...terms });
  await ask(guest, { type: 'join', match });
  for (const page of [host, guest]) await open(page, `match/${match}`);
  return match;
}

async function named(page, name) {
  await expect(page.getByRole('main')).toBeVisible();
  await ask(page, { type: 'rename', name });
  return page;
}

test.describe(() => {
  const { LASTMOVE_URL, LASTMOVE_OTHER_URL, LASTMOVE_TEST_DATABASE } = process.env;
  test.use({ serverUrl: LASTMOVE_URL });

  test('an abusive line is reported, its author banned, and every open page is clean', {
    tag: '@nodes',
  }, async ({ visit, server }) => {
    const elsewhere = (path, options) =>
      visit(new URL(path, LASTMOVE_OTHER_URL ?? server.url).href, options);
    const moderator = await register(visit, 'Mo');
    const database = LASTMOVE_TEST_DATABASE ?? server.database;
    await promisify(execFile)(BINARY, ['player', 'promote', 'Mo', '--database', database]);
    await tab(moderator, 'Moderation').click();
    await expect(moderator.getByText('No reports are waiting.')).toBeVisible();

    const abuser = await register(visit, RUDE);
    const victim = await register((path) => elsewhere(path, PHONE), 'Ann');
    const rated = await seatBoth(abuser, victim, { rated: true });
    for (const ply of [0, 1]) {
      const { turn, you } = await ask(victim, { type: 'watch', match: rated });
      const answer = await ask(turn === you ? victim : abuser, {
        type: 'move',
        match: rated,
        ply,
        move: { multiple: 1 },
      });
      if (answer.result) break;
    }
    await ask(victim, { type: 'resign', match: rated }).catch(() => {});
    const match = await seatBoth(abuser, victim);
    const { seats } = await ask(victim, { type: 'watch', match });
    const { id } = seats.find(({ name }) => name === RUDE);
    const bystanders = [];
    for (const path of ['leaderboard', `player/${id}`, 'watch', `match/${match}`]) {
      bystanders.push(await elsewhere(`#/${path}`));
      await expect(bystanders.at(-1).getByRole('main')).toContainText(RUDE);
    }

    await say(abuser, INSULT);
    await button(victim, `Report this line from \u2068${RUDE}\u2069`).tap();
    await expect(dialog(victim)).toContainText(INSULT);
    await expectAccessible(victim);
    await dialog(victim).getByRole('checkbox', { name: 'Block them too' }).uncheck();
    await dialog(victim).getByRole('textbox').fill('All afternoon');
    await button(victim, 'Send report').tap();
    await expect(victim.getByText('The moderators have your report')).toBeVisible();

    const card = region(moderator, RUDE);
    await expect(card.locator('mark')).toHaveText(INSULT);
    await expect(card).toContainText('All afternoon');
    await expectAccessible(moderator);
    await button(card, 'Take action').click();
    await dialog(moderator).getByRole('checkbox', { name: 'Banned' }).check();
    await dialog(moderator)
      .getByRole('checkbox', { name: /^Remove/ })
      .check();
    await dialog(moderator).getByRole('textbox').fill('Insults');
    await button(moderator, 'Apply').click();
    await expect(moderator.getByText('No reports are waiting.')).toBeVisible();

    await expect(region(abuser, 'You are signed out')).toContainText('banned');
    bystanders.push(await elsewhere(`#/match/${rated}`));
    await expect(seat(bystanders.at(-1), 0)).toBeVisible();
    for (const page of [victim, ...bystanders]) {
      await expect(page.getByRole('main')).not.toContainText(RUDE);
      await expect(page.getByRole('main')).not.toContainText(INSULT);
      await expect(page).not.toHaveTitle(new RegExp(RUDE));
    }
    await expect(bystanders[0].getByRole('row')).toHaveText([/Player/, /Ann/]);
    await expect(bystanders[1].getByText('can no longer play here')).toBeVisible();

    await tab(moderator, 'Record').click();
    await expect(moderator.locator('.rows li')).toHaveText([
      /Banned.*Mo.*Insults/,
      /removed.*Mo/,
      /Made a moderator/,
    ]);
    await tab(moderator, 'Players').click();
    await moderator.getByRole('radio', { name: 'Online' }).check();
    await expect(region(moderator, 'Ann')).toContainText('Online');
    await moderator.getByRole('searchbox').fill('ANN');
    await expect(moderator.locator('.player-card')).toHaveCount(1);
    await tab(moderator, 'Site').click();
    await expect(moderator.locator('.days b').first()).toBeVisible();
    await expectAccessible(moderator);
  });
});

test('a page that was cut off catches up, and a name’s owner is told', async ({
  visit,
  server,
}) => {
  const [rude, ann] = [await named(await visit('', PHONE), RUDE), await visit()];
  await expect(ann.getByRole('main')).toBeVisible();
  const match = await seatBoth(rude, ann, { seat: 0 });
  const [{ id }] = (await ask(ann, { type: 'watch', match })).seats;
  await say(rude, 'Hello');
  await expect(region(ann, 'Chat')).toContainText(RUDE);
  const onlooker = await visit(`#/player/${id}`);
  await expect(onlooker.getByRole('heading', { level: 1 })).toContainText(RUDE);

  await server.stop('SIGKILL');
  await server.command('player', 'remove-name', id);
  await server.command('player', 'mute', id);
  await server.restart();
  for (const page of [ann, onlooker]) await expect(page.getByRole('main')).not.toContainText(RUDE);
  await expect(region(rude, 'Chat')).toContainText('A moderator has turned your chat off.');
  await expect(rude.getByText('A moderator removed your name')).toBeVisible();
  await server.command('player', 'unmute', id);
  await expectAccessible(rude);
  await rude.getByRole('link', { name: 'Rename' }).tap();
  await expect(await submit(rude, 'Choose a name', RUDE)).toContainText('out of use');
  await submit(rude, 'Choose a name', 'Ben');
  await expect(rude.getByText('A moderator removed your name')).toHaveCount(0);
  await expect(seat(ann, 0)).toContainText('Ben');
});

test('a block ends the chat, and is lifted on the account page', async ({ visit }) => {
  const [pest, ann] = [await named(await visit(), 'Pest'), await register(visit, 'Ann')];
  await seatBoth(pest, ann);
  await say(pest, INSULT);
  await button(ann, 'Report this line from \u2068Pest\u2069').click();
  await button(ann, 'Block without reporting').click();
  await expect(region(ann, 'Chat')).toContainText('You have blocked');
  await expect(region(ann, 'Chat')).not.toContainText(INSULT);
  await ask(pest, { type: 'rename', name: 'Still here' });
  await expect(ann.locator('.seats')).toContainText('Blocked player');
  await say(pest, 'Hello?');
  await expect(region(pest, 'Chat')).toContainText('One of you has blocked the other.');

  await open(ann, 'moderation');
  await expect(ann.getByText('This page is for the site’s moderators.')).toBeVisible();
  await open(ann, 'account');
  await submit(ann, 'Change name', 'Anna');
  await expect(ann.getByRole('heading', { level: 1 })).toHaveText('Anna');
  await button(region(ann, 'Blocked players'), 'Unblock').click();
  await expect(button(region(ann, 'Blocked players'), 'Block')).toBeVisible();
  await say(pest, 'Sorry');
  await expect(region(pest, 'Chat').locator('.said').last()).toHaveText('Sorry');
  await ask(pest, { type: 'sign_in', name: 'Anna', password: PASSWORD });
});

test('a line that the server has forgotten is reported on the reporter’s word', async ({
  visit,
  server,
}) => {
  const [pest, ann] = [
    await named(await visit(), 'W'.repeat(24)),
    await named(await visit('', PHONE), 'Ann'),
  ];
  const host = await named(await visit(), 'Host');
  const { match } = await ask(host, {
    type: 'create',
    game: { kind: 'euclid' },
    bot: 'easy',
    seat: 0,
  });
  for (const page of [ann, pest]) await open(page, `match/${match}`);
  await expect(ann.getByRole('textbox', { name: 'Message' })).toBeVisible();
  await say(pest, INSULT);
  await ann.getByRole('button', { name: 'Report this line' }).tap();
  await expect(button(dialog(ann), 'Close')).toBeInViewport();
  await server.stop('SIGKILL');
  await button(ann, 'Send report').click();
  await server.restart();
  await expect(ann.getByText('The moderators have your report')).toBeVisible();
  const { stdout } = await server.command('player', 'find', 'www');
  expect(stdout).toContain(`the reporter's note: “${INSULT}”`);
});

test.describe(() => {
  const name = 'The Riverside School Mathematics Society';
  test.use({ serverFlags: ['--site-name', name, '--contact', 'club@example.org'] });

  test('the site goes by its operator’s name, and says whom to turn to', async ({ visit }) => {
    const page = await visit('', PHONE);
    await expect(page.getByRole('banner')).toContainText(name);
    await page.getByRole('link', { name: 'House rules' }).tap();
    await expect(page).toHaveTitle(`House rules · ${name}`);
    await expect(region(page, 'Contact').getByRole('link')).toHaveAttribute(
      'href',
      'mailto:club@example.org',
    );
    await expectAccessible(page);
  });
});
