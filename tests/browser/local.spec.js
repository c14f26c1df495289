import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import { beadPoint, board, button, choose, moves, region, result, status } from './support/play.js';
import { link, take } from './support/study.js';

test('two players share a device, through a reload, and are told no answers', async ({ visit }) => {
  const asked = [];
  const page = await visit('', {
    prepare: (page) => page.on('request', (request) => asked.push(request.url())),
  });
  await button(await choose(page, 'Euclid', 'This device'), 'Create match').click();
  await expect(page).toHaveURL(/#\/local\/euclid\/\d+-\d+$/);
  await button(page, 'New start').click();
  await page.getByLabel('First pile').fill('25');
  await page.getByLabel('Second pile').fill('7');
  await button(page, 'Set up the board').click();
  await expect(page.getByRole('main')).toContainText('25 and 7');

  await expect(status(page)).toContainText('First player to move');
  await take(page, 2);
  await button(page, 'Take back').click();
  await expect(moves(page)).toHaveCount(0);
  await take(page, 3);
  await page.reload();
  await expect(status(page)).toContainText('Second player to move');
  await expect(moves(page)).toHaveText(['25 − 3 × 7 = 4']);
  await expect(page.locator('.mark, .verdict, .hints')).toHaveCount(0);
  await expectAccessible(page);

  await button(page, 'Start').click();
  await expect(page.locator('.board.playable')).toHaveCount(0);
  await button(page, 'Back to live').click();
  for (const multiple of [1, 1, 3]) await take(page, multiple);
  await expect(result(page)).toContainText('Second player won');
  await expectAccessible(page);
  expect(asked.filter((url) => url.includes('api/analyse'))).toEqual([]);

  await button(page, 'Play again').click();
  await expect(status(page)).toContainText('First player to move');
  await page.goBack();
  await link(result(page), 'Analyse').click();
  await expect(region(page, 'Moves').locator('.verdict').first()).toHaveClass(/gave_it_away/);
});

for (const isTouch of [false, true]) {
  test(`two players play by ${isTouch ? 'touch' : 'mouse'} with no server`, async ({
    server,
    visit,
  }) => {
    const page = await visit('#/local/paint_chain/6-2', isTouch ? PHONE : {});
    await expect(board(page)).toBeVisible();
    await server.stop('SIGKILL');
    for (const [ply, bead] of [0.5, 3.5].entries()) {
      const point = await beadPoint(page, bead, 6);
      if (isTouch) {
        await page.touchscreen.tap(...point);
        await page.locator('.confirm').tap();
      } else await page.mouse.click(...point);
      await expect(moves(page)).toHaveCount(ply + 1);
    }
    await expect(result(page)).toContainText('Second player won');
  });
}
