import { expect, expectAccessible, SCREENS, SMALL_PHONE, test } from './support/fixtures.js';
import {
  board,
  button,
  create,
  move,
  moves,
  region,
  resign,
  result,
  sitDown,
} from './support/play.js';

const title = (page) => page.locator('.match-title');
const ring = (beads) => ({ game: 'Paint Chain', sizes: [beads, 2] });
const prepare = (page) => page.clock.install();

/** Starts a match against the bot, in which nobody moves. */
async function stall(visit, beads) {
  const page = await visit();
  await create(page, { ...ring(beads), opponent: 'The bot' });
  return page;
}

/** Lets time pass on the page, a little at once so that its link keeps answering. */
async function pass(page, seconds) {
  for (let passed = 0; passed < seconds; passed++) await page.clock.runFor(1000);
}

test('the channel leaves a match with no moves for one that is played', async ({ visit }) => {
  await stall(visit, 31);
  const viewer = await visit('#/channel');
  await expect(title(viewer)).toContainText('31 beads');
  await expect(button(viewer, 'Next')).toBeDisabled();
  for (const page of await sitDown(visit, { ...ring(42), opponent: 'Anyone' })) await move(page);
  await expect(title(viewer)).toContainText('42 beads');
});

test('stalled matches do not take turns, but Next goes round them', async ({ visit }) => {
  const one = await stall(visit, 31);
  await move(one);
  await expect(moves(one)).toHaveCount(2);
  const viewer = await visit('#/channel', { ...SMALL_PHONE, prepare });
  await expect(title(viewer)).toContainText('31 beads');
  await stall(visit, 42);
  await expect(button(viewer, 'Next')).toBeEnabled();
  for (let looks = 0; looks < 6; looks++) {
    await pass(viewer, 4);
    await expect(title(viewer)).toContainText('31 beads');
  }
  await expectAccessible(viewer);
  for (const screen of SCREENS) {
    await viewer.setViewportSize(screen);
    await expect(button(viewer, 'Next')).toBeInViewport({ ratio: 1 });
    await expect(board(viewer)).toBeInViewport({ ratio: 1 });
  }
  await button(viewer, 'Next').tap();
  await expect(title(viewer)).toContainText('42 beads');
  await pass(viewer, 15);
  await expect(title(viewer)).toContainText('42 beads');
  await button(viewer, 'Next').click();
  await expect(title(viewer)).toContainText('31 beads');
});

test('the channel does not cut away from someone typing or stepping back', async ({ visit }) => {
  const one = await stall(visit, 31);
  await move(one);
  const viewer = await visit('#/channel', { prepare });
  await expect(moves(viewer)).toHaveCount(2);
  const draft = viewer.getByRole('textbox', { name: 'Message' });
  await draft.fill('What a mo');
  await stall(visit, 42);
  await resign(one);
  await expect(result(viewer)).toBeVisible();
  await pass(viewer, 8);
  await expect(draft).toHaveValue('What a mo');

  await moves(viewer).first().click();
  await draft.clear();
  await pass(viewer, 8);
  await expect(title(viewer)).toContainText('31 beads');
  // Someone who has wandered off does not hold it for good.
  await pass(viewer, 20);
  await expect(title(viewer)).toContainText('42 beads');
});

test('"Just finished" updates by itself', async ({ visit }) => {
  const rows = region(await visit('#/watch'), 'Just finished').getByRole('listitem');
  await resign(await stall(visit, 31));
  await expect(rows).toHaveText([/31 beads/]);
  await resign(await stall(visit, 42));
  await expect(rows).toHaveText([/42 beads/, /31 beads/]);
});
