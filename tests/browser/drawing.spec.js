import { expect, test } from './support/fixtures.js';
import { beadPoint, board, move, moves, seat, sitDown, status } from './support/play.js';

/**
 * Counts the page's redraws from now on. Each message from the server earns one, so the result gives
 * how many more than that there have been.
 */
async function countRedraws(page) {
  const counts = await page.evaluateHandle(async () => {
    const { packed } = await import(document.querySelector('[type=module]').src);
    const load = (path) => packed[path];
    const [{ mount }, { listen }] = await Promise.all([load('ui/dom.js'), load('net/socket.js')]);
    const counts = { redraws: -1, messages: 0 };
    mount(document.createElement('div'), () => void counts.redraws++);
    listen(() => counts.messages++);
    return counts;
  });
  return () => counts.evaluate(({ redraws, messages }) => redraws - messages);
}

async function expectChanges(locator, times) {
  for (let seen = 0; seen < times; seen++) {
    await expect(locator).not.toHaveText(await locator.textContent());
  }
}

test('a countdown and a clock tick without redrawing the page', async ({ visit }) => {
  const [first, second] = await sitDown(visit, { game: 'Paint Chain', sizes: [30, 2], clock: 59 });
  await expect(status(second)).toContainText(/Aborted in \d+ s/);
  const whileCounting = await countRedraws(second);
  await expectChanges(status(second), 2);
  expect(await whileCounting()).toBeLessThanOrEqual(0);

  for (const page of [first, second]) await move(page);
  await expect(moves(second)).toHaveCount(2);
  const whileTicking = await countRedraws(second);
  await expectChanges(seat(second, 0).getByRole('timer'), 10);
  expect(await whileTicking()).toBeLessThanOrEqual(0);
});

test('a pointer moves over a board or a chart without redrawing the page', async ({ visit }) => {
  const page = await visit('#/analysis/paint_chain/20-3?quiet=1');
  await expect(board(page)).toBeVisible();
  await beadPoint(page, 0, 20);
  const overBoard = await countRedraws(page);
  for (const bead of [1, 5, 9]) {
    await page.mouse.move(...(await beadPoint(page, bead, 20)));
    await expect(page.locator('.confirm')).toHaveText(`Paint ${bead - 1}–${bead + 1}`);
  }
  await page.mouse.move(0, 0);
  await expect(page.locator('.confirm')).toHaveText('Paint');
  expect(await overBoard()).toBeLessThanOrEqual(0);

  const lesson = await visit('#/learn/euclid/8');
  await expect(lesson.locator('.dots')).toHaveCount(2);
  const reading = lesson.locator('.reading');
  await lesson.locator('.plot').hover({ position: { x: 50, y: 50 } });
  const overChart = await countRedraws(lesson);
  for (const x of [100, 200, 300]) {
    const before = await reading.textContent();
    await lesson.locator('.plot').hover({ position: { x, y: 100 } });
    await expect(reading).not.toHaveText(before);
  }
  expect(await overChart()).toBeLessThanOrEqual(0);
});

test('a request that drawing starts would fail any of these tests', async ({ visit, faults }) => {
  const page = await visit();
  await page.evaluate(async () => {
    const { packed } = await import(document.querySelector('[type=module]').src);
    const load = (path) => packed[path];
    const [{ mount }, { api }] = await Promise.all([load('ui/dom.js'), load('net/api.js')]);
    const once = ['matches'];
    mount(document.createElement('div'), () => void once.splice(0).map((path) => api(path)));
  });
  await expect.poll(() => faults).toHaveLength(1);
  expect(faults.pop()).toContain('Drawing started a request.');
});
