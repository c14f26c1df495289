// Whether what a turn needs is in view on a phone.

import { expect, placeOf, SCREENS } from './fixtures.js';
import { board } from './play.js';

const NEEDED = '.surface, .caption, .controls .button, .controls input, .clock';

/** The parts of `selector` that are off the screen or under something else, with the page at its top. */
export function outOfView(page, selector) {
  return page.locator(selector).evaluateAll((elements) => {
    scrollTo(0, 0);
    const isInView = (element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const front = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
      const isClear = element.contains(front) || element.matches('.caption');
      return isClear && left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
    };
    return elements
      .filter((element) => !isInView(element))
      .map(({ outerHTML }) => outerHTML.slice(0, 80));
  });
}

/** Checks every screen, and gives where the board and its controls are on each. */
export async function expectFit(page) {
  const places = [];
  for (const screen of SCREENS) {
    await page.setViewportSize(screen);
    await page.evaluate(async () => {
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    });
    expect(await outOfView(page, NEEDED), `${page.url()} at ${screen.width}`).toEqual([]);
    places.push(await placeOf(board(page)), await placeOf(page.locator('.controls')));
  }
  return places;
}
