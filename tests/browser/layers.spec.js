// The shape of the page's source. Biome finds import cycles; this holds the rest.

import { posix } from 'node:path';
import { expect, test } from '@playwright/test';
import { sources } from './support/sources.js';

/** Each folder of `client/` may use those before it. */
const LAYERS = [
  'welcome.js',
  'locales',
  'ui',
  'net',
  'state',
  'games',
  'panels',
  'pages',
  'main.js',
];
const GAME_NAMES = /euclid|paint.?chain|\b(piles|ring)\b\s*['":]|\.(piles|ring|beads)\b/i;

const scripts = sources('client', /(\.js|interface\.d\.ts)$/);
const layerOf = (path) => LAYERS.indexOf(path.split('/')[1]);

/** What a file imports: at once, on first use, or only as types. */
function importsOf({ path, text }) {
  return [...text.matchAll(/(?:from |import\()'(\.[^']+)'/g)]
    .map(([, name]) => posix.join(posix.dirname(path), name))
    .filter((name) => name !== 'client/protocol.js');
}

test('each folder imports only those above it', () => {
  expect(scripts.map(({ path }) => path).filter((path) => layerOf(path) < 0)).toEqual([]);
  const faults = scripts.flatMap((file) =>
    importsOf(file)
      .filter((name) => layerOf(name) > layerOf(file.path))
      .map((name) => `${file.path} imports ${name}`),
  );
  expect(faults).toEqual([]);
});

test('nothing outside games/ names a game', () => {
  const faults = sources('client', /\.(js|css)$/)
    .filter(({ path }) => !path.startsWith('client/games/'))
    .flatMap(({ path, text }) => GAME_NAMES.exec(text)?.[0].concat(` in ${path}`) ?? []);
  expect(faults).toEqual([]);
});
