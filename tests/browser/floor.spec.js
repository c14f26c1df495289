// The oldest browsers that the page supports, and those that are older.

import { expect, test } from './support/fixtures.js';
import { lackingInScript, lackingInStyles } from './support/floor.js';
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
