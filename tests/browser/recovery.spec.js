// Pages that are opened during an outage come right by themselves, and show nothing stale.

import { expect } from './support/fixtures.js';
import { test } from './support/network.js';
import { button, create, region, register, status } from './support/play.js';
import { take } from './support/study.js';

const main = (page) => page.getByRole('main');
const go = (page, path) => page.evaluate((hash) => location.assign(hash), `#/${path}`);

/** Goes to a page that looks like none of `PAGES`. */
async function stepAside(page) {
  await go(page, 'account');
  await expect(main(page)).toContainText('You are playing as a guest.');
}

/** Each page, what it shows once whole, and a page with the same code but other data. */
const PAGES = [
  ['learn/euclid/2', (page) => page.locator('.surface'), 'learn/euclid/1'],
  ['puzzles/euclid/2/11', (page) => page.locator('.surface')],
  ['puzzles', (page) => region(page, 'Euclid')],
  ['play/euclid', (page) => page.locator('.surface')],
  ['local/euclid', (page) => page.locator('.surface')],
  ['leaderboard', (page) => region(page, 'Euclid').locator('.empty')],
  ['player/Ada', (page) => page.getByText('No finished matches yet.')],
  ['watch', (page) => page.getByText('No finished matches yet.')],
];

for (const how of ['refuse', 'blackHole']) {
  test(`every page recovers its data after the link's ${how}`, async ({ visit, network }) => {
    await register(visit, 'Ada');
    const page = await visit(network.to('#/account'));
    for (const [path, whole, sibling = path] of PAGES) {
      // A page stays until the next one's code has come, and could pass for it.
      await stepAside(page);
      await go(page, sibling);
      await expect(whole(page)).toBeVisible();
      await stepAside(page);

      network[how]();
      await go(page, path);
      await expect(page.getByText('Reconnecting…')).toBeVisible();
      await expect(whole(page)).toHaveCount(0);
      await expect(main(page)).not.toContainText(/No such|No player|did not load|No start/);
      network.restore();
      await expect(whole(page), path).toBeVisible({ timeout: 10_000 });
      await expect(page.getByText('Reconnecting…')).toHaveCount(0);
    }
  });

  test(`code that was not fetched comes after the link's ${how}`, async ({ visit, network }) => {
    const page = await visit(network.to('#/learn/euclid/1'));
    await expect(page.locator('.surface')).toBeVisible();
    for (const [path, words] of [
      ['learn/paint_chain/1', 'Paint Chain · step 1'],
      ['leaderboard', 'Euclid'],
    ]) {
      await expect(page.locator('.me')).toContainText(/\d/);
      network[how]();
      await go(page, path);
      await expect(page.getByText('Reconnecting…')).toBeVisible();
      network.restore();
      await expect(main(page)).toContainText(words);
    }
  });
}

test('a QR code that failed is asked for again', async ({ visit, network }) => {
  const page = await visit(network.to('#/analysis/euclid/25-7'));
  await expect(status(page)).toContainText('wins');
  network.refuse();
  await Promise.all([
    page.waitForEvent('requestfailed', (request) => request.url().includes('qr')),
    button(page, 'Share').click(),
  ]);
  network.restore();
  const image = page.getByRole('dialog').locator('img');
  await expect.poll(() => image.evaluate(({ naturalWidth }) => naturalWidth)).toBeGreaterThan(0);
});

test('on a slow link the analysis board says only what it knows', async ({ visit, network }) => {
  const page = await visit(network.to('#/analysis/euclid/25-7?moves=2&at=0'));
  const verdicts = region(page, 'Moves').locator('.verdict');
  await expect(status(page)).toContainText('First player wins');
  await expect(verdicts).toHaveClass(/kept_the_win/);
  network.delay(1900);
  await take(page, 3);
  expect(await verdicts.count()).toBe(0);
  await expect(status(page)).toHaveText(/Second player to move.*Working out who wins…/);
  await expect(region(page, 'Why')).toHaveText('Show who wins, and why');
  await expect(status(page)).toContainText('Second player wins');
  await expect(verdicts).toHaveClass(/gave_it_away/);
});

test('on a slow link a spectator is not told the last winner', async ({ visit, network }) => {
  const [first, second] = [await visit(), await visit()];
  await second.goto(await create(first, { game: 'Euclid', sizes: [25, 7] }));
  await button(second, 'Take the seat').click();
  const viewer = await visit(network.to(first.url()));
  await viewer.getByRole('checkbox').first().check();
  const ruling = viewer.locator('.ruling');
  await expect(ruling.locator('.token')).toHaveClass(/seat-0/);
  network.delay(1900);
  await take(first, 3);
  await expect(ruling).toHaveCount(0);
  await expect(ruling.locator('.token')).toHaveClass(/seat-1/);
});
