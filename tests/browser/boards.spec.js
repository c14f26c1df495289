import { expect, expectAccessible, PHONE, placeOf, test } from './support/fixtures.js';
import {
  beadPoint,
  board,
  button,
  create,
  move,
  moves,
  region,
  result,
  sitDown,
  spoken,
  stored,
} from './support/play.js';
import { playUntilResult } from './support/study.js';

const PERFECT = { opponent: 'The bot', level: 'Perfect' };
const caption = (page) => page.locator('.caption');
const confirm = (page) => page.locator('.confirm');

test('a bot match is played by keyboard alone, and announced', async ({ visit }) => {
  const page = await visit();
  await create(page, { game: 'Euclid', sizes: [25, 7], ...PERFECT });
  const { keyboard } = page;
  await keyboard.press('Tab');
  await expect(board(page)).toBeFocused();

  await keyboard.press('End');
  await expect(caption(page)).toHaveText('25 − 3 × 7 = 4');
  await keyboard.press('Escape');
  await keyboard.press('Enter');
  await keyboard.press('ArrowRight');
  await keyboard.press('ArrowRight');
  await expect(spoken(page)).toContainText('Take 2 × 7 from 25, which leaves 11.');
  await keyboard.press('Enter');

  // The only move plays itself.
  await expect(moves(page)).toHaveCount(4);
  await expect(spoken(page)).toContainText('Your turn. Piles of 1 and 3.');
  await keyboard.press('End');
  await keyboard.press('Enter');
  await expect(spoken(page)).toContainText('You won. You made the last move.');
  await expect(board(page)).toBeFocused();
});

test('a mouse previews on hover and plays on click', async ({ visit }) => {
  const [first, second] = await sitDown(visit, { game: 'Paint Chain', sizes: [20, 3] });
  await first.mouse.click(...(await beadPoint(first, 0, 20)));
  await expect(moves(second)).toHaveText(['19–1']);
  await second.mouse.move(...(await beadPoint(second, 9, 20)));
  await expect(caption(second)).toContainText('leaves 6 and 8');
  // Over painted beads, the nearest legal move is meant.
  await second.mouse.click(...(await beadPoint(second, 1, 20)));
  await expect(moves(first)).toHaveText(['19–1', '2–4']);
});

test('on a phone, a tap previews and the button plays', async ({ visit }) => {
  const page = await visit('', PHONE);
  await expect(region(page, 'Paint Chain')).toBeVisible();
  await expectAccessible(page);
  await create(page, { game: 'Paint Chain', sizes: [13, 2], ...PERFECT });
  await confirm(page).scrollIntoViewIfNeeded();
  const point = await beadPoint(page, 2.5, 13);
  const places = async () => [await placeOf(board(page)), await placeOf(confirm(page))];
  const before = await places();

  await page.touchscreen.tap(...point);
  await page.touchscreen.tap(...point);
  await expect(confirm(page)).toHaveText('Paint 2–3');
  await button(page, 'Next place').tap();
  expect((await stored(page)).ply).toBe(0);
  await confirm(page).tap();
  await expect(moves(page)).toHaveCount(2);
  await expect(moves(page).first()).toHaveText('3–4');
  expect(await places()).toEqual(before);
  await expectAccessible(page);

  await playUntilResult(page, async () => {
    await page.touchscreen.tap(...point);
    await confirm(page).tap();
  });
  await expect(result(page)).toContainText('made the last move');
  await expectAccessible(page);
});

test('a finger that scrolls, or is held while the board changes, plays nothing', async ({
  visit,
}) => {
  const [phone, other] = await sitDown(visit, { game: 'Euclid', sizes: [34, 21] }, PHONE);
  const screen = await phone.context().newCDPSession(phone);
  const touch = (type, ...touchPoints) =>
    screen.send('Input.dispatchTouchEvent', { type, touchPoints });
  const middleOf = async (locator) => {
    await locator.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await placeOf(locator);
    return { x: x + width / 2, y: y + height / 2 };
  };

  const { x, y } = await middleOf(phone.locator('.tile.chosen'));
  await touch('touchStart', { x, y });
  for (const distance of [20, 40, 60]) await touch('touchMove', { x, y: y - distance });
  await touch('touchEnd');
  await expect.poll(() => phone.evaluate(() => scrollY)).toBeGreaterThan(0);
  expect((await stored(phone)).ply).toBe(0);

  await confirm(phone).tap();
  await expect(moves(phone)).toHaveCount(1);
  // A browser drops the click of a long touch by itself, so the harder case is a held pointer.
  const held = await middleOf(confirm(phone));
  await phone.mouse.move(held.x, held.y);
  await phone.mouse.down();
  await move(other);
  await expect(confirm(phone)).toHaveText('Take 1 × 8');
  await phone.mouse.up();
  await expect(phone.locator('.board.playable')).toBeVisible();
  expect((await stored(phone)).ply).toBe(2);
});

test('a ring of 1,000 beads is played exactly on a phone', async ({ visit }) => {
  const [phone, other] = await sitDown(visit, { game: 'Paint Chain', sizes: [1000, 7] }, PHONE);
  await phone.getByLabel('First bead').fill('997');
  await expect(phone.locator('.magnifier circle')).toHaveCount(13);
  await confirm(phone).tap();
  await expect(moves(other)).toHaveText(['997–3']);
  await move(other, 'Home', 'ArrowRight', ...Array(7).fill('ArrowRight'));
  await expect(moves(phone)).toHaveCount(2);

  await phone.getByLabel('First bead').fill('10');
  await expect(phone.getByLabel('First bead')).toHaveAttribute('aria-invalid', 'true');
  await expect(confirm(phone)).toBeDisabled();
  await board(phone).press('Home');
  await board(phone).press('PageDown');
  await expect(confirm(phone)).toHaveText('Paint 19–25');
  await board(phone).press('PageUp');
  await expect(confirm(phone)).toHaveText('Paint 4–10');
  await expectAccessible(phone);
});

test('a pile of 10^15 is played exactly on a phone', async ({ visit }) => {
  const [phone, other] = await sitDown(visit, { game: 'Euclid', sizes: [1e15, 7] }, PHONE);
  await button(phone, 'Most').tap();
  await button(phone, 'Take fewer').tap();
  await expect(phone.getByLabel('Times')).toHaveValue('142857142857141');
  await expectAccessible(phone);
  await button(phone, 'Take').tap();
  await expect(moves(other)).toHaveText(['1,000,000,000,000,000 − 142,857,142,857,141 × 7 = 13']);
  expect((await stored(phone)).position).toEqual({ piles: [13, 7] });
});

test('the smallest starts are playable', async ({ visit }) => {
  for (const game of ['Paint Chain', 'Euclid']) {
    const page = await visit();
    await create(page, { game, sizes: [1, 1], ...PERFECT });
    await confirm(page).click();
    await expect(result(page)).toContainText('You won');
    await expect(result(page)).toBeFocused();
  }
});

test('a ring survives a window squeezed to nothing', async ({ visit }) => {
  const page = await visit('#/analysis/paint_chain/23-3');
  await expect(board(page)).toBeVisible();
  await page.setViewportSize({ width: 40, height: 40 });
  await page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
  expect(Number(await page.locator('.groove').getAttribute('r'))).toBeGreaterThan(0);
});

test('a typed number that is no move says why', async ({ visit }) => {
  const page = await visit();
  await create(page, { game: 'Euclid', sizes: [1000, 7], opponent: 'The bot' });
  const times = page.getByRole('textbox', { name: 'Times' });
  const problem = page.locator('.controls').getByRole('alert');
  await times.fill('143');
  await expect(problem).toHaveText('Type a whole number from 1 to 142.');
  await times.fill('142');
  await expect(problem).toHaveCount(0);
});
