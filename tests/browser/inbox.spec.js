import {
  bell,
  countTones,
  expectCount,
  inbox,
  letTabsAct,
  notices,
  sendAs,
  tones,
} from './support/attention.js';
import { expect, expectAccessible, PHONE } from './support/fixtures.js';
import { faultyLink } from './support/link.js';
import { test } from './support/network.js';
import {
  button,
  create,
  goTo,
  move,
  moves,
  open,
  region,
  register,
  resign,
  result,
  say,
  setHidden,
  sitDown,
  status,
} from './support/play.js';

const RING = { game: 'Paint Chain', sizes: [20, 2] };
const rows = (page) => inbox(page).getByRole('listitem');

async function challenge(page, name, clock = 'Untimed') {
  await open(page, `player/${name}`);
  await page.getByRole('link', { name: 'Challenge' }).click();
  await page.getByRole('radio', { name: clock }).check();
  await button(page, 'Send the challenge').click();
}

test('a turn, a message and a resignation are told on any page, and count once', async ({
  visit,
  network,
}) => {
  const first = await visit(network.to(), { ...PHONE, prepare: countTones });
  const second = await visit(new URL(await create(first, RING)).hash);
  await button(second, 'Take the seat').click();
  await move(first);
  await expect(moves(second)).toHaveCount(1);
  await goTo(first, 'Puzzles');
  await expect(first).toHaveTitle(/^Puzzles/);
  const before = await tones(first);

  await move(second);
  await expect(first).toHaveTitle(/^\(1\) Puzzles/);
  await expect.poll(() => tones(first)).toBeGreaterThan(before);
  await say(second, 'Still there?');
  await bell(first).tap();
  await expect(rows(first)).toHaveText([/It is your turn against.*wrote to you/]);
  await expectCount(first, 1);
  await expectAccessible(first);

  network.refuse();
  await resign(second);
  network.restore();
  await expect(rows(first)).toHaveText([/resigned, so you won/]);
  await button(inbox(first), 'Dismiss').tap();
  await expect(inbox(first)).toContainText('Nothing is waiting');
  await expect(first).toHaveTitle(/^Puzzles/);
  await expect.poll(async () => (await sendAs(first, [{ type: 'inbox' }]))[0].items).toEqual([]);
});

test('what a visible tab shows is not news in another, but what a hidden one shows is', async ({
  visit,
}) => {
  const [first, second] = await sitDown(visit, RING, { prepare: (page) => page.clock.install() });
  await move(first);
  const tab = await first.context().newPage();
  await countTones(tab);
  await tab.goto(new URL('#/learn', first.url()).href);
  await tab.getByRole('heading', { level: 1 }).click();
  await move(second);
  await say(second, 'Hello');
  await expect(region(first, 'Chat')).toContainText('Hello');
  await expectCount(tab, 1);
  // The visible tab has had the news once it has dismissed the chat's item.
  const kinds = async () =>
    (await sendAs(first, [{ type: 'inbox' }]))[0].items.map(({ kind }) => kind);
  await expect.poll(kinds).toEqual(['your_turn']);
  await letTabsAct(tab);
  expect(await tones(tab)).toBe(0);
  await expectCount(first, 0);

  await setHidden(first, true);
  await resign(second);
  await expect(first).toHaveTitle(/^\(1\) You won/);
  await expect.poll(() => tones(tab)).toBeGreaterThan(0);
  await setHidden(first, false);
  await expectCount(tab, 0);
});

test('a match against a bot is listed, but not counted', async ({ visit }) => {
  const page = await visit();
  await create(page, { ...RING, opponent: 'The bot' });
  await goTo(page, 'Play');
  await bell(page).click();
  await expect(rows(page)).toHaveText([/your turn against .Easy bot/]);
  await expectCount(page, 0);
  await expect(page).toHaveTitle('Lastmove');
});

test('a challenge is declined or accepted from the inbox, and brings its sender in', async ({
  visit,
}) => {
  const [ada, emmy] = [await register(visit, 'Ada'), await register(visit, 'Emmy')];
  await challenge(ada, 'Emmy');
  await expect(notices(emmy).getByRole('link', { name: 'Open' })).toBeVisible();
  await expectAccessible(emmy);
  await goTo(ada, 'Puzzles');
  await bell(emmy).click();
  await expect(rows(emmy)).toHaveText([/Ada. challenges you/]);
  await button(inbox(emmy), 'Decline').click();
  await expectCount(emmy, 0);
  await bell(ada).click();
  await expect(rows(ada)).toHaveText([/Emmy. declined your challenge/]);

  await challenge(ada, 'Emmy', '10+5');
  await expect(ada).toHaveURL(/#\/match/);
  await goTo(ada, 'Puzzles');
  await button(inbox(emmy), 'Accept').click();
  for (const page of [ada, emmy]) await expect(page.getByRole('timer')).toHaveCount(2);
  await expect(ada).toHaveURL(emmy.url());
});

test('the challenge page takes a game, and says why a challenge cannot be made', async ({
  visit,
}) => {
  const ada = await register(visit, 'Ada');
  await open(ada, 'challenge/Ada');
  await expect(ada.getByRole('main')).toContainText('You cannot challenge yourself.');
  const page = await visit('#/challenge/Nobody', PHONE);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Nobody to challenge');
  for (let sent = 0; sent < 3; sent++) {
    await challenge(page, 'Ada');
    await expect(page).toHaveURL(/#\/match/);
  }
  await open(page, 'challenge/Ada?game=euclid');
  await expect(page.getByRole('radio', { name: 'Euclid' })).toBeChecked();
  // A tap this soon after the last, in the same place, would be half of a double tap.
  await button(page, 'Send the challenge').press('Enter');
  await expect(page.getByRole('main').getByRole('alert')).toContainText(/challenge/i);
  await expectAccessible(page);
  await expectCount(ada, 3);
});

test('the next player sees nothing of the last one’s inbox or matches', async ({ visit }) => {
  const link = faultyLink();
  const [first] = await sitDown(visit, RING, link);
  await goTo(first, 'Play');
  await expectCount(first, 1);
  await expect(region(first, 'Your matches')).toBeVisible();
  // The new player's own lists never come, so it is not they that clear the old.
  link.alter = (message) =>
    ['inbox', 'matches'].includes(message.type) ? { type: 'lost' } : message;
  await sendAs(first, [{ type: 'sign_out' }]);
  await button(first, 'Continue as a guest').click();
  await expect(region(first, 'Euclid')).toBeVisible();
  await expectCount(first, 0);
  await expect(region(first, 'Your matches')).toBeHidden();
  await expect(first).toHaveTitle('Lastmove');
});

test.describe('with many matches', () => {
  test.use({ serverFlags: ['--no-rate-limits'] });

  test('the oldest, on your turn, is found first, and all the others too', async ({ visit }) => {
    const [first] = await sitDown(visit, RING);
    const oldest = new URL(first.url()).hash;
    const game = { kind: 'euclid' };
    await sendAs(first, Array(104).fill({ type: 'create', game, bot: 'easy', seat: 0 }));
    await sendAs(first, Array(20).fill({ type: 'create', game }));
    await goTo(first, 'Learn');
    await first.reload();
    await bell(first).click();
    await expect(rows(first)).toHaveCount(100);
    await button(inbox(first), 'Show more').click();
    await expect(rows(first)).toHaveCount(105);
    await expect(rows(first).first().getByRole('link')).toHaveAttribute('href', oldest);

    await open(first, '');
    await first.reload();
    const mine = region(first, 'Your matches');
    await expect(mine.getByRole('link').first()).toHaveAttribute('href', oldest);
    await expect(mine.getByRole('link')).toHaveCount(125);
    await expect(mine.locator('.mini')).toHaveCount(20);
    await button(mine, 'Show more').click();
    await expect(mine.locator('.mini')).toHaveCount(40);
    await expect(mine.getByRole('link')).toHaveCount(125);
  });
});

test.describe('notifications', () => {
  const SWITCH = /^Notify me/;
  /** A headless browser shows none, so this stands in for its class. */
  const standIn = (isBroken) => (page) =>
    page.addInitScript((isBroken) => {
      globalThis.shown = [];
      globalThis.Notification = class {
        static permission = 'granted';
        static requestPermission = async () => 'granted';
        constructor(title) {
          if (isBroken) throw new TypeError('Illegal constructor');
          globalThis.shown.push(Object.assign(this, { title }));
        }
        close() {}
      };
    }, isBroken);

  test('are shown to those who ask, and lead to the match', async ({ visit }) => {
    const [first, second] = await sitDown(visit, RING, { prepare: standIn(false) });
    await move(first);
    await goTo(first, 'Learn');
    await bell(first).click();
    await expect(first.getByLabel(SWITCH)).not.toBeChecked();
    await first.getByLabel(SWITCH).click();
    await expect(first.getByLabel(SWITCH)).toBeChecked();
    await setHidden(first, true);
    await move(second);
    await expect
      .poll(() => first.evaluate(() => globalThis.shown.at(-1).title))
      .toMatch(/your turn/);
    await first.evaluate(() => globalThis.shown.at(-1).onclick());
    await expect(status(first)).toContainText('Your turn');
  });

  test('are not promised where the browser has none', async ({ visit, server }) => {
    const phone = await visit('', { prepare: standIn(true) });
    await bell(phone).click();
    await phone.getByLabel(SWITCH).click();
    await expect(inbox(phone).getByRole('alert')).toContainText('cannot show notifications');
    await expect(phone.getByLabel(SWITCH)).not.toBeChecked();

    const lan = await visit(server.url.replace('127.0.0.1', 'lan.test'));
    await bell(lan).click();
    await expect(inbox(lan)).toContainText('Nothing is waiting');
    await expect(lan.getByLabel(SWITCH)).toHaveCount(0);
  });
});

test('a rematch is accepted from the inbox', async ({ visit }) => {
  const [first, second] = await sitDown(visit, RING);
  await resign(first);
  await expect(result(second)).toBeVisible();
  await goTo(second, 'Learn');
  await button(first, 'Rematch').click();
  await bell(second).click();
  await expect(rows(second)).toHaveText([/offers a rematch/]);
  await button(inbox(second), 'Accept').click();
  await expect(status(second)).toContainText('Your turn');
  await expect(first).toHaveURL(second.url());
});
