import { countTones } from './support/attention.js';
import { expect, test } from './support/fixtures.js';
import { button, move, moves, setHidden, sitDown } from './support/play.js';

test('moves make a sound until it is switched off, which is remembered', async ({ visit }) => {
  const setup = { game: 'Paint Chain', sizes: [20, 2] };
  const [first, second] = await sitDown(visit, setup, { prepare: countTones });
  const tones = () => first.evaluate(() => globalThis.tones);
  for (const [ply, page] of [first, second].entries()) {
    const before = await tones();
    await move(page);
    await expect(moves(first)).toHaveCount(ply + 1);
    expect(await tones()).toBeGreaterThan(before);
  }

  await button(first, 'Sound').click();
  await first.reload();
  await expect(button(first, 'Sound')).toHaveAttribute('aria-pressed', 'false');
  await move(first);
  await expect(moves(first)).toHaveCount(3);
  expect(await tones()).toBe(0);
});

test('sound comes back after a screen lock', async ({ visit }) => {
  const prepare = (page) =>
    page.addInitScript(() => {
      globalThis.audioState = 'running';
      Object.defineProperty(AudioContext.prototype, 'state', { get: () => globalThis.audioState });
      AudioContext.prototype.resume = async () =>
        Object.assign(globalThis, { audioState: 'running' });
    });
  const page = await visit('', { prepare });
  const touch = () => page.getByRole('heading', { level: 1 }).click();
  await touch();
  for (const comeBack of [() => setHidden(page, false), touch]) {
    await page.evaluate(() => Object.assign(globalThis, { audioState: 'interrupted' }).audioState);
    await comeBack();
    expect(await page.evaluate(() => globalThis.audioState)).toBe('running');
  }
});
