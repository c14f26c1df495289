// A match over a link that is slow, cut or silent.

import { expect } from './support/fixtures.js';
import { faultyLink } from './support/link.js';
import { test } from './support/network.js';
import { button, create, move, moves, status, stored } from './support/play.js';

const reconnecting = (page) => page.getByText('Reconnecting…');

/** Seats two people. The first to move is behind the network. */
async function sitDown(visit, network, options) {
  const far = await visit();
  const address = await create(far, { game: 'Paint Chain', sizes: [12, 2], order: 'Second' });
  const near = await visit(network.to(address), options);
  await button(near, 'Take the seat').click();
  await expect(status(near)).toContainText('Your turn');
  return [near, far];
}

test('a move made while the link is refused lands when it returns', async ({ visit, network }) => {
  const [near, far] = await sitDown(visit, network);
  network.refuse();
  await expect(reconnecting(near)).toBeVisible();
  await move(near);
  network.restore();
  await expect(moves(far)).toHaveText(['0–1']);
});

/** Has the page note whether it ever says that the link is lost. */
const noteTrouble = (page) =>
  page.addInitScript(() => {
    new MutationObserver(() => {
      if (document.querySelector('.trouble')) globalThis.wasLost = true;
    }).observe(document, { childList: true, subtree: true });
  });

for (const [outage, how] of [
  ['silent', 'blackHole'],
  ['refused', 'refuse'],
]) {
  test(`a ${outage} link is noticed in 3 s, and then tried at least every 2 s`, async ({
    visit,
    network,
  }) => {
    const [near, far] = await sitDown(visit, network, { prepare: (page) => page.clock.install() });
    let knocks = 0;
    near.on('request', (request) => {
      if (request.method() === 'HEAD') knocks++;
    });
    // From here the page's time passes only when it is told to.
    await near.clock.pauseAt((await near.evaluate(() => Date.now())) + 5000);
    network[how]();
    await move(near);
    await near.clock.runFor(3000);
    await expect(reconnecting(near)).toBeVisible();

    await near.clock.runFor(20_000);
    await expect.poll(() => knocks).toBeGreaterThanOrEqual(10);
    network.restore();
    await near.clock.resume();
    await expect(moves(near)).toHaveText(['0–1']);
    await expect(moves(far)).toHaveText(['0–1']);
  });
}

test('a link that turns slow is kept, and can be opened again', async ({ visit, network }) => {
  const [near, far] = await sitDown(visit, network, { prepare: noteTrouble });
  network.delay(1500);
  for (const [ply, page] of [near, far, near, far].entries()) {
    await move(page);
    await expect(moves(near)).toHaveCount(ply + 1);
  }
  expect(network.webSockets).toBe(1);
  expect(await near.evaluate(() => globalThis.wasLost)).toBeUndefined();

  network.cut();
  await move(near);
  await expect(moves(near)).toHaveCount(5);
  expect(network.webSockets).toBe(2);
});

test('a link slower than a ping may take is given longer', async ({ visit, network }) => {
  const [near, far] = await sitDown(visit, network);
  network.delay(3000);
  await move(near);
  await expect(moves(near)).toHaveCount(1);
  const { webSockets } = network;
  await move(far);
  await move(near);
  await expect(moves(near)).toHaveCount(3);
  expect(network.webSockets).toBe(webSockets);
});

for (const [lost, direction] of [
  ['move', 'up'],
  ['reply', 'down'],
]) {
  test(`a move lands once when the ${lost} is lost and the page is reloaded`, async ({
    visit,
    network,
  }) => {
    const [near, far] = await sitDown(visit, network);
    network.blackHole(direction);
    await move(near);
    await expect(status(near)).toContainText('Sending your move…');
    const address = near.url();
    await near.goto('about:blank');
    await expect(moves(far)).toHaveCount(direction === 'up' ? 0 : 1);
    network.cut();
    network.restore();
    await near.goto(address);

    await expect(moves(near)).toHaveText(['0–1']);
    await move(far);
    await near.reload();
    await expect(status(near)).toContainText('Your turn');
    await expect(near.getByRole('alert')).toBeEmpty();
    expect((await stored(far)).moves).toEqual([{ start: 0 }, { start: 2 }]);
  });
}

test('close code 1012 is answered at once, but not over and over', async ({ visit }) => {
  const link = faultyLink();
  const prepare = (page) => page.clock.install().then(() => link.prepare(page));
  const page = await visit('', { prepare });
  await expect(page.locator('.masthead .me')).toHaveText(/^Guest \d+/);
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 1000);
  for (const sockets of [2, 2]) {
    await link.cut(1012);
    await expect(page.getByText('The server is restarting.')).toBeVisible();
    const isFirst = link.sockets === 1;
    await page.clock.runFor(1);
    await expect(reconnecting(page)).toHaveCount(isFirst ? 0 : 1);
    expect(link.sockets).toBe(sockets);
  }
  await page.clock.resume();
  await expect(reconnecting(page)).toHaveCount(0);
});
