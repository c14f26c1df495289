import { expect, test } from './support/fixtures.js';
import { faultyLink } from './support/link.js';
import {
  ask,
  board,
  button,
  move,
  moves,
  playOut,
  region,
  result,
  sitDown,
  status,
  stored,
} from './support/play.js';
import { catalogueOf } from './support/words.js';

const RING = { game: 'Paint Chain', sizes: [12, 2] };
const reconnecting = (page) => page.getByText('Reconnecting…');

for (const signal of ['SIGKILL', 'SIGTERM']) {
  test(`a match survives a restart after ${signal}`, async ({ server, visit }) => {
    const [first, second] = await sitDown(visit, RING);
    await move(first);
    await expect(moves(second)).toHaveCount(1);

    await server.stop(signal);
    await expect(reconnecting(second)).toBeVisible();
    await move(second);
    await expect(status(second)).toContainText('Sending your move…');
    await expect(second.locator('.move.pending')).toHaveCount(1);

    await server.restart();
    for (const page of [first, second]) {
      await expect(moves(page)).toHaveText(['0–1', '2–3']);
      await expect(reconnecting(page)).toHaveCount(0);
    }
    const [winner] = await playOut([first, second]);
    await expect(result(winner)).toContainText('You won');
  });
}

for (const [lost, direction] of [
  ['move', 'up'],
  ['reply', 'down'],
]) {
  test(`a move lands once when the socket drops and the ${lost} is lost`, async ({ visit }) => {
    const link = faultyLink();
    const [first, second] = await sitDown(visit, RING, { prepare: link.prepare });
    link[direction] = false;
    await move(first);
    await expect(status(first)).toContainText('Sending your move…');
    if (link.up) await expect(moves(second)).toHaveCount(1);
    await link.cut();

    await expect(moves(first)).toHaveText(['0–1']);
    await expect
      .poll(() => link.sent.filter(({ type }) => type === 'move').length)
      .toBeGreaterThan(1);
    await move(second);
    await expect(moves(first)).toHaveText(['0–1', '2–3']);
    await expect(first.getByRole('alert')).toBeEmpty();
    expect((await stored(first)).moves).toEqual([{ start: 0 }, { start: 2 }]);
  });
}

test('a link that dies silently is found and replaced', async ({ visit }) => {
  const link = faultyLink();
  const [first, second] = await sitDown(visit, RING, { prepare: link.prepare });
  await move(first);
  await expect(moves(first)).toHaveCount(1);
  Object.assign(link, { up: false, down: false });
  await move(second);
  await expect(moves(first)).toHaveText(['0–1', '2–3'], { timeout: 60_000 });
  expect(link.sockets).toBeGreaterThan(1);
});

test('a move answered with "unavailable" is sent again', async ({ visit }) => {
  const link = faultyLink();
  const [first] = await sitDown(visit, RING, { prepare: link.prepare });
  link.alter = (message) =>
    message.type === 'state'
      ? { type: 'error', code: 'unavailable', message: 'Try again.', ref: message.ref }
      : message;
  await move(first);
  await expect(moves(first)).toHaveText(['0–1']);
  expect(link.sent.filter(({ type }) => type === 'move').length).toBeGreaterThan(1);
  await expect(first.getByText('Trying again…')).toHaveCount(0);
});

test('a move answered with "unavailable" goes again as soon as the outage ends', async ({
  visit,
}) => {
  const link = faultyLink();
  const prepare = (page) => page.clock.install().then(() => link.prepare(page));
  const [first, second] = await sitDown(visit, RING, { prepare });
  await first.clock.pauseAt((await first.evaluate(() => Date.now())) + 1000);
  link.up = false;
  await move(first);
  const sent = () => link.sent.find(({ type }) => type === 'move');
  await expect.poll(sent).toBeDefined();
  link.push({ type: 'error', code: 'unavailable', message: 'Try again.', ref: sent().ref });
  await expect(first.getByText('Trying again…')).toBeVisible();
  link.up = true;
  link.push({ ...(await stored(second)), you: 0 });
  await expect(moves(second)).toHaveText(['0–1']);
});

test('repeated clicks on a slow link start one match', async ({ visit }) => {
  const link = faultyLink();
  const page = await visit('', { prepare: link.prepare });
  await expect(page.locator('.masthead .me')).toHaveText(/^Guest \d+/);
  link.down = false;
  await button(region(page, 'Euclid'), 'Play').click({ clickCount: 3 });
  // A tab of its own is spared the faulty link.
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  const playing = async () => (await ask(tab, { type: 'my_matches' })).matches;
  await expect.poll(playing).toHaveLength(1);
  await link.cut();
  await expect(board(page)).toBeVisible();
  expect(await playing()).toHaveLength(1);
});

test('the page reloads when the server has a new build', async ({ visit }) => {
  const link = faultyLink();
  const [first] = await sitDown(visit, RING, { prepare: link.prepare });
  link.alter = (message) => (message.type === 'welcome' ? { ...message, build: 'new' } : message);
  await Promise.all([first.waitForEvent('load'), link.cut()]);
  await move(first);
  await expect(moves(first)).toHaveCount(1);
});

test('a token that the server does not know gives way to a new guest', async ({ visit }) => {
  const page = await visit('#/account');
  await expect(page.getByText('You are playing as a guest.')).toBeVisible();
  await page.evaluate(() => localStorage.setItem('lastmove:/:token', 'from another database'));
  await page.reload();
  await expect(region(page, 'You are signed out')).toContainText('no longer knows');
  await expect(page.getByText('You are playing as a guest.')).toBeVisible();
});

test('a browser that throws at a new socket shows the page, says so, and recovers', async ({
  visit,
}) => {
  const forbid = () => {
    globalThis.isForbidden = true;
    globalThis.WebSocket = new Proxy(WebSocket, {
      construct(Socket, values) {
        if (globalThis.isForbidden) throw new DOMException('Insecure.', 'SecurityError');
        return new Socket(...values);
      },
    });
  };
  const page = await visit('', { prepare: (page) => page.addInitScript(forbid) });
  await expect(region(page, 'Euclid')).toBeVisible();
  await expect(page.getByText(catalogueOf('en')['net.blocked'])).toBeVisible();
  await page.evaluate(() => {
    globalThis.isForbidden = false;
  });
  await button(region(page, 'Euclid'), 'Play').click();
  await expect(board(page)).toBeVisible();
});
