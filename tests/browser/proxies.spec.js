// What the page says behind a proxy that is set up wrongly.

import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import { startProxy } from './support/proxy.js';

test('a proxy that drops the upgrade is named, until it is mended', async ({ server, visit }) => {
  const proxy = await startProxy(server.url, '/games/');
  try {
    proxy.dropsUpgrade = true;
    const page = await visit(`http://127.0.0.1:${proxy.port}/games/`, PHONE);
    await expect(page.getByText('A proxy or firewall is blocking the WebSocket')).toBeVisible();
    await expectAccessible(page);

    proxy.dropsUpgrade = false;
    await expect(page.locator('.masthead .me')).toHaveText(/^Guest \d+/);
    await expect(page.locator('.trouble')).toHaveCount(0);
  } finally {
    proxy.close();
  }
});

test('a server that takes no sockets for now is not called blocked', async ({ server, visit }) => {
  const proxy = await startProxy(server.url, '/');
  try {
    proxy.dropsUpgrade = true;
    let probes = 0;
    const prepare = (page) =>
      page.route('**/ws', (route) => route.fulfill({ status: 503 }).then(() => probes++));
    const page = await visit(`http://127.0.0.1:${proxy.port}/`, { prepare });
    await expect.poll(() => probes).toBeGreaterThan(2);
    await expect(page.locator('.trouble')).toHaveText('Connection lost. Reconnecting…');
  } finally {
    proxy.close();
  }
});
