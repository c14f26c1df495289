// The oldest browsers that the page supports, and those that are older.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { expect, test } from './support/fixtures.js';
import { lackingInScript, lackingInStyles } from './support/floor.js';
import { board, button, region } from './support/play.js';
import { sources } from './support/sources.js';
import { catalogueOf } from './support/words.js';

/** What the page may use although one of those browsers lacks it, and why. */
const EXCUSED = {
  'our own methods, of the same names': ['.draw(', '.layout('],
  'everywhere, but listed with an exception': [
    ...['.format(', '.createObjectURL(', '.revokeObjectURL(', 'align-content: start'],
  ],
  'used only after checking': [
    ...['navigator.wakeLock', 'new Notification', 'Notification.permission'],
    ...['Notification.requestPermission', '.requestPermission(', 'document.fullscreenEnabled'],
    ...['document.fullscreenElement', 'document.exitFullscreen', '.requestFullscreen('],
    '.exitFullscreen(',
  ],
  'given beside a prefix, or a guess': ['user-select:', 'container-type:'],
  'only polish': [
    ...['text-size-adjust:', '-webkit-tap-highlight-color:', 'text-wrap:', 'forced-color-adjust:'],
    ...[
      'cursor: pointer',
      'cursor: default',
      'scrollbar-width:',
      'resize:',
      'contain: inline-size',
    ],
  ],
};

test('the page keeps to Safari 15.4, Firefox 115 and Chrome 109', () => {
  const excused = Object.values(EXCUSED).flat();
  const faults = sources('client', /\.(js|css)$/).flatMap(({ path, text }) =>
    (path.endsWith('.js') ? lackingInScript(text) : lackingInStyles(text))
      .filter((lacking) => !excused.includes(lacking))
      .map((lacking) => `${lacking} in ${path}`),
  );
  expect(faults).toEqual([]);
});

test('what those browsers lack is found', () => {
  for (const script of [
    ...['a.toSorted()', 'AbortSignal.timeout(1)', 'Object.groupBy(a, f)', '/(?<=a)b/'],
    ...['new OffscreenCanvas()', 'requestIdleCallback(f)', 'form.requestSubmit()'],
  ]) {
    expect(lackingInScript(script), script).not.toEqual([]);
  }
  for (const styles of [
    ...['a { & b { top: 0; } }', 'a { top: 0; b { top: 0; } }', 'a:has(b) { top: 0; }'],
    ...['@media (width < 9px) {}', '@container (min-width: 9px) {}', 'a { top: 2cqi; }'],
    ...['a { color: color-mix(in srgb, red, tan); }', 'a { grid-template-rows: subgrid; }'],
  ]) {
    expect(lackingInStyles(styles), styles).not.toEqual([]);
  }
});

test('an older browser is told so in its language, and makes no guest', async ({ visit }) => {
  const sockets = [];
  const page = await visit('', {
    locale: 'zh-CN',
    prepare(page) {
      page.on('websocket', (socket) => sockets.push(socket));
      return page.addInitScript(() => delete globalThis.HTMLDialogElement);
    },
  });
  await expect(page.locator('body')).toHaveText(catalogueOf('zh')['shell.too_old']);
  expect(sockets).toEqual([]);
});

test('the policy lets Safari 15 open the socket behind a proxy, and no other', async ({
  server,
  visit,
  faults,
}) => {
  // As in the manual: a prefix, a port of its own, and no word to the server of either.
  const proxy = createServer(async (asked, answer) => {
    const reply = await fetch(new URL(asked.url.replace('/games', ''), server.url));
    // In Safari 15, 'self' stands for the page's own scheme alone.
    const asSafari = (text) => text.replace("connect-src 'self'", `connect-src ${origin}`);
    const body = Buffer.from(await reply.arrayBuffer());
    answer.writeHead(reply.status, {
      'content-type': reply.headers.get('content-type'),
      'content-security-policy': asSafari(reply.headers.get('content-security-policy')),
    });
    answer.end(asked.url.endsWith('/welcome.js') ? asSafari(String(body)) : body);
  });
  proxy.on('upgrade', ({ headers }, socket) => {
    const onward = connect(new URL(server.url).port, '127.0.0.1');
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET /ws HTTP/1.1\r\n${lines.join('')}\r\n`);
    pipeline(socket, onward, socket, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  const origin = `http://127.0.0.1:${proxy.address().port}`;

  const page = await visit(`${origin}/games/`);
  await button(region(page, 'Euclid'), 'Play').click();
  await expect(board(page)).toBeVisible();
  expect(faults).toEqual([]);

  const direct = `${server.url.replace('http', 'ws')}ws`;
  await page.evaluate((address) => void new WebSocket(address), direct);
  await expect.poll(() => faults).toEqual([expect.stringContaining(direct)]);
  faults.length = 0;
  proxy.close();
});
