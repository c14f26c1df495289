// First visits: by a shared link, from a home screen, and a room at a time.

import { expect, test } from './support/fixtures.js';
import { ask, button, create } from './support/play.js';
import { startProxy } from './support/proxy.js';
import { catalogueOf } from './support/words.js';

test('a board takes few requests and bytes to reach', async ({ visit }) => {
  const page = await visit();
  await button(page, 'Play').first().click();
  await expect(page.locator('.board.playable')).toBeVisible();
  const sizes = await page.evaluate(() =>
    performance.getEntriesByType('resource').map(({ encodedBodySize }) => encodedBodySize),
  );
  expect(sizes.length).toBeLessThanOrEqual(12);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(130_000);
});

test('under a sub-path the page installs, and its links lead back to it', async ({
  server,
  visit,
}) => {
  const proxy = await startProxy(server.url, '/games/');
  try {
    const address = `http://127.0.0.1:${proxy.port}/games/`;
    const page = await visit(address);
    const tools = await page.context().newCDPSession(page);
    const { manifest, errors } = await tools.send('Page.getAppManifest');
    expect([errors, manifest.startUrl, manifest.scope]).toEqual([[], address, address]);
    expect(manifest.icons.map(({ sizes }) => sizes)).toEqual(['192x192', '512x512']);
    for (const { url } of manifest.icons) {
      expect((await page.request.get(url)).headers()['content-type']).toBe('image/png');
    }

    const puzzle = await visit(`${address}p/euclid/2/7?utm_source=chat`, { locale: 'zh-CN' });
    await expect(puzzle).toHaveURL(`${address}#/puzzles/euclid/2/7`);
    await puzzle.locator('.brand').click();
    await expect(puzzle).toHaveURL(`${address}#/`);
    await puzzle.goBack();
    await button(puzzle, catalogueOf('zh')['share.button']).click();
    await expect(puzzle.locator('dialog input')).toHaveValue(`${address}p/euclid/2/7?lang=zh`);
  } finally {
    proxy.close();
  }
});

test('a name in a link’s preview is only text', async ({ visit }) => {
  const page = await visit();
  const name = `"><b>&amp;'`;
  await expect(page.getByRole('main')).toBeVisible();
  await ask(page, { type: 'rename', name });
  await create(page, { game: 'Euclid' });
  const link = await page.locator('.copy-field input').inputValue();
  const read = await page.evaluate(async (link) => {
    const html = new DOMParser().parseFromString(await (await fetch(link)).text(), 'text/html');
    return [
      html.title,
      html.querySelector('[property="og:title"]').content,
      html.querySelector('b'),
    ];
  }, link);
  const title = `${name} invites you to play Euclid`;
  expect(read).toEqual([title, title, null]);
  await expect(button(await visit(link), 'Take the seat')).toBeVisible();
});
