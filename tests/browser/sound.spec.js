import { expect, test } from './support/fixtures.js';
import { button, move, moves, sitDown } from './support/play.js';

function countTones(page) {
  return page.addInitScript(() => {
    const { start } = OscillatorNode.prototype;
    globalThis.tones = 0;
    OscillatorNode.prototype.start = function (when) {
      globalThis.tones++;
      start.call(this, when);
    };
  });
}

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
