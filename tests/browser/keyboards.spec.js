import { parseDecimal, parseWhole } from '../../client/locales/format.js';
import { typeCode } from './support/classes.js';
import { expect, PHONE, test } from './support/fixtures.js';
import { create, moves, say, sitDown } from './support/play.js';
import { host } from './support/tournaments.js';

const inDigits = (text, numberingSystem) =>
  text.replace(/\d/g, (digit) => Number(digit).toLocaleString('en', { numberingSystem }));

test('numbers are read in every script’s digits', () => {
  const systems = Intl.supportedValuesOf('numberingSystem').filter((name) => name !== 'hanidec');
  const misread = systems.filter((name) => parseWhole(inDigits('1234567890', name)) !== 1234567890);
  expect(systems.length).toBeGreaterThan(60);
  expect(misread).toEqual([]);
  expect(['١٬٢٠٠', '\u200f１２', '１，５', '1.5'].map(parseWhole)).toEqual([1200, 12, null, null]);
  expect(['١٫٥', '1。5'].map(parseDecimal)).toEqual([1.5, 1.5]);
});

test('a code is read in any keyboard’s digits', async ({ visit }) => {
  const page = await visit();
  await expect(page.getByRole('main')).toBeVisible();
  const { code, tournament } = await host(page);
  for (const system of ['fullwide', 'arab', 'khmr']) {
    const phone = await visit('', PHONE);
    await typeCode(phone, inDigits(code, system));
    await expect(phone).toHaveURL(new RegExp(tournament));
  }
});

test('the Enter that ends a composition plays no move', async ({ visit }) => {
  const page = await visit();
  await create(page, { game: 'Euclid', sizes: [1000, 7], opponent: 'The bot' });
  const field = page.locator('.number-field input');
  await field.fill('３');
  // As Chrome and Firefox send it, and then as Safari does.
  await field.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await field.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
  await field.fill('１２');
  await field.press('Enter');
  await expect(moves(page).first()).toContainText('12 × 7');
});

test('chat takes Khmer and flags, and the widest letters stay inside it', async ({ visit }) => {
  const [phone, other] = await sitDown(visit, { game: 'Euclid', sizes: [25, 7] }, PHONE);
  const scotland = '🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}';
  for (const text of [`ខ្ញុំ\u200bឈ្នះ ${scotland}`, '﷽'.repeat(100)]) {
    await say(other, text);
    await expect.poll(() => phone.locator('.said').allTextContents()).toContain(text);
  }
  const width = await phone.evaluate(() => document.documentElement.scrollWidth);
  expect(width).toBe(PHONE.viewport.width);
});
