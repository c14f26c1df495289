import { expect, test } from './support/fixtures.js';
import { ask, button, create, move, seat, status } from './support/play.js';

/** Does what Chrome's translator does: swaps each text node for elements, now and as they come. */
function translate() {
  const swap = () => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts) {
      const parent = text.parentElement;
      if (!text.data.trim() || !parent.translate || parent.closest('font')) continue;
      const font = document.createElement('font');
      font.append(document.createElement('font'));
      font.firstChild.append(text.data.toUpperCase());
      text.replaceWith(font);
    }
  };
  swap();
  new MutationObserver(swap).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
  });
}

test('under a translator the page stays live, and names and numbers stay', async ({ visit }) => {
  const page = await visit();
  const other = await visit(await create(page, { game: 'Euclid', sizes: [25, 7], clock: 600 }));
  await expect(button(other, 'Take the seat')).toBeVisible();
  await ask(other, { type: 'rename', name: 'Rose' });
  await button(other, 'Take the seat').click();
  await expect(status(page)).toContainText('Your turn');
  await page.evaluate(translate);
  const heading = await page.locator('h1 > font').elementHandle();
  await expect(status(page)).toContainText('YOUR TURN');

  await move(page);
  await expect(status(page)).toContainText(/^\WRose\W TO MOVE/);
  await expect(seat(page, 1).locator('bdi')).toHaveText('Rose');
  await move(other);
  await expect(status(page)).toContainText(/^YOUR TURN/);
  await expect(status(page)).not.toContainText('TO MOVE');
  const clock = seat(page, 0).locator('.clock');
  await expect(clock).not.toHaveText(await clock.textContent());
  await expect(page.locator('.clock font, .notation font')).toHaveCount(0);
  // Text that has not changed is not sent to be translated again.
  expect(await heading.evaluate((font) => font.isConnected)).toBe(true);
});
