import { countTones } from './support/attention.js';
import { expect, test } from './support/fixtures.js';
import { button, move, moves, sitDown } from './support/play.js';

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
