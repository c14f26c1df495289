import { readFileSync } from 'node:fs';
import { faultsOf } from './support/catalogue.js';
import { expect, test } from './support/fixtures.js';
import { button, region } from './support/play.js';
import { sources } from './support/sources.js';

const english = JSON.parse(readFileSync('client/locales/en.json', 'utf8'));

test('the page and the server use every sentence, and with its own arguments', () => {
  const files = [...sources('client', /\.js$/), ...sources('src', /\.rs$/)];
  expect(faultsOf(english, files)).toEqual([]);
});

test('a missing key, an unused one and wrong arguments are each found', () => {
  const catalogue = { hello: 'Hello, {name}.', wins: { one: 'A win', other: '{count} wins' } };
  const faults = (js, rs) =>
    faultsOf(catalogue, [
      { path: 'a.js', text: js },
      { path: 'b.rs', text: rs },
    ]);
  const [hello, wins] = ["t('hello', { name: f(a, ')') })", 'say!("wins", count = f(a, ")"))'];

  expect(faults(hello, wins)).toEqual([]);
  expect(faults(`${hello}; t('bye')`, `${wins}; say!("ciao")`)).toEqual([
    'bye is missing, for a.js',
    'ciao is missing, for b.rs',
  ]);
  expect(faults(`${hello}; t(key)`, wins)).toEqual(['(key) is missing, for a.js']);
  expect(faults(hello, `// ${wins}`)).toEqual(['wins is unused']);
  expect(faults("t('hello', { name, age })", 'say!("wins")')).toEqual([
    'hello takes (name), but a.js gives (age,name)',
    'wins takes (count), but b.rs gives ()',
  ]);
});

test('the catalogue is sorted, and has a form for any count', () => {
  expect(Object.keys(english)).toEqual(Object.keys(english).sort());
  const counted = Object.entries(english).filter(([, entry]) => typeof entry !== 'string');
  expect(counted.filter(([, forms]) => !forms.other)).toEqual([]);
});

test('the server’s sentences come from the page’s catalogue, or else in its English', async ({
  visit,
}) => {
  const catalogue = { ...english, 'hint.you_can_win': 'Victory awaits.' };
  delete catalogue['hint.piles.count_forced_moves'];
  const prepare = (page) =>
    page.route('**/en.json?*', (route) => route.fulfill({ json: catalogue }));
  const page = await visit('#/play/euclid/25-7', { prepare });
  await button(page, 'Move first').click();
  await button(page, 'Hint: who wins?').click();
  await button(page, 'Hint: the idea').click();
  await expect(region(page, 'Hints').locator('p')).toHaveText([
    'Who wins. Victory awaits.',
    `The idea. ${english['hint.piles.count_forced_moves']}`,
  ]);
});

test('names that the server made up come from the catalogue', async ({ visit }) => {
  const catalogue = { ...english, 'name.guest': 'Gast {number}', 'name.bot.easy': 'Leichter Bot' };
  const prepare = (page) =>
    page.route('**/en.json?*', (route) => route.fulfill({ json: catalogue }));
  const page = await visit('', { prepare });
  await button(page, 'Play').first().click();
  await expect(page.locator('.seats')).toContainText(/Gast \d{4}/);
  await expect(page.locator('.seats')).toContainText('Leichter Bot');
});

test('the page appears although the first requests for its catalogue fail', async ({ visit }) => {
  const page = await visit();
  const failures = [
    (route) => route.abort(),
    (route) => route.fulfill({ status: 503, json: { code: 'unavailable' } }),
    (route) => route.fulfill({ body: '<h1>Sign in to this network</h1>' }),
  ];
  await page.route('**/en.json?*', (route) => failures.shift()?.(route) ?? route.continue());
  await page.reload();
  await expect(button(region(page, 'Euclid'), 'Play')).toBeVisible();
  expect(failures).toEqual([]);
});
