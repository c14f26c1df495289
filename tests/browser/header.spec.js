import { expect, expectAccessible, PHONE, test } from './support/fixtures.js';
import { button, goTo } from './support/play.js';

const PAGES = ['Play', 'Learn', 'Puzzles', 'Analysis', 'Watch', 'Tournaments', 'Leaderboard'];
const header = (page) => page.getByRole('banner');

test('on a phone, the menu has every page, the account and the sound', async ({ visit }) => {
  const page = await visit('', PHONE);
  const menu = page.getByRole('dialog', { name: 'Menu' });
  await button(page, 'Menu').tap();
  await expect(menu.getByRole('link')).toHaveText([...PAGES, /Guest/]);
  await expectAccessible(page);
  await button(menu, 'Sound').tap();
  await expect(button(menu, 'Sound')).toHaveAttribute('aria-pressed', 'false');
  await menu.getByRole('link', { name: 'Play' }).tap();
  await expect(menu).toBeHidden();

  await goTo(page, 'Leaderboard');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Leaderboard');
  await button(page, 'Menu').press('Enter');
  await expect(menu.locator('[aria-current]')).toHaveText('Leaderboard');
  await page.keyboard.press('Escape');
  await expect(button(page, 'Menu')).toBeFocused();
  for (const key of ['Enter', 'Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await expect(page).toHaveURL(/#\/puzzles$/);
  await expect(page.getByRole('main')).toBeFocused();
});

test('the header has room for one more link at every width', async ({ visit }) => {
  const page = await visit();
  await expect(header(page).getByRole('navigation').getByRole('link')).toHaveText(PAGES);
  for (const width of [320, 360, 390, 411, 412, 430, 759, 760, 860, 1179, 1180, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    const overflow = await header(page).evaluate((element) => {
      const nav = element.querySelector('nav');
      const added = Object.assign(document.createElement('a'), { textContent: 'Classes' });
      nav.append(added);
      const excess = [nav, element].map(
        ({ scrollWidth, clientWidth }) => scrollWidth - clientWidth,
      );
      added.remove();
      return excess;
    });
    expect(overflow, `at ${width}`).toEqual([0, 0]);
  }
});
