// Reading the page in a language that has no Latin letters, so that any English stands out.

import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';

export const catalogueOf = (name) =>
  JSON.parse(readFileSync(`client/locales/${name}.json`, 'utf8'));

/** Names and terms that Chinese readers know in Latin letters. */
const KEPT =
  /Lastmove|English|SG|mex|CSV|JSON|Enter|HDU|POJ|OpenJudge|Luogu|lastmove serve.*|http\S+/g;

/** Every letter is a Cyrillic lookalike, and every sentence a third longer. */
export function pseudoCatalogue() {
  const letters = 'аьсԁеғԍһіјкӏмпорԛгѕтцѵшхуз';
  const word = (text) =>
    (text + text.slice(0, Math.round(text.length / 3))).replace(/[a-z]/gi, (letter) => {
      const swapped = letters[Number.parseInt(letter, 36) - 10];
      return letter < 'a' ? swapped.toUpperCase() : swapped;
    });
  const swap = (entry) =>
    typeof entry === 'string'
      ? entry.replace(/\{\w+\}|[a-z]+/gi, (piece) => (piece[0] === '{' ? piece : word(piece)))
      : Object.fromEntries(Object.entries(entry).map(([key, own]) => [key, swap(own)]));
  return { ...swap(catalogueOf('en')), 'format.locale': 'bg' };
}

/** Runs in the page, and notes all that is ever shown, spoken or put in the tab. */
function noteWords() {
  const ATTRIBUTES = ['aria-label', 'aria-valuetext', 'title', 'alt', 'placeholder'];
  globalThis.words = new Set();
  new MutationObserver(() => {
    const walker = document.createTreeWalker(
      document,
      NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT,
    );
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node.parentElement?.closest('noscript, pre, code, .class-code')) continue;
      const texts = node.data ?? ATTRIBUTES.map((name) => node.getAttribute(name) ?? '');
      for (const text of [texts].flat()) globalThis.words.add(text);
    }
  }).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
}

/** What sticks out of the window, or out of its own button, tag or heading. */
function overflowing() {
  const isCut = (element) =>
    element.scrollWidth > element.clientWidth + 1 &&
    element.clientWidth > 1 &&
    getComputedStyle(element).textOverflow !== 'ellipsis';
  const cut = [...document.querySelectorAll('.button, .tag, label, h1, h2, dialog')].filter(isCut);
  const isWide = document.documentElement.scrollWidth > screen.width;
  return [...cut.map(({ outerHTML }) => outerHTML.slice(0, 200)), ...(isWide ? ['the page'] : [])];
}

/**
 * Gives a `visit` whose pages have `press(key)`, `fill(key, text)` and `check(name)`. That looks
 * for English so far, and for what does not fit. With `LASTMOVE_SHOTS` set to a folder, it also
 * saves a picture there.
 */
export function reading(visit, catalogue, { prepare, ...options }) {
  return async (address) => {
    const page = await visit(address, {
      ...options,
      screen: options.viewport,
      reducedMotion: 'reduce',
      async prepare(page) {
        await page.addInitScript(noteWords);
        await prepare?.(page);
      },
    });
    const named = (key, scope = page) => {
      const name = { name: catalogue[key], exact: true };
      return scope.getByRole('button', name).or(scope.getByRole('link', name));
    };
    async function check(name) {
      await expect(page.locator('main > *').first()).toBeVisible();
      await expect(page.locator('main .loading')).toHaveCount(0);
      const folder = process.env.LASTMOVE_SHOTS;
      const path = `${folder}/${catalogue['format.locale']}-${options.viewport.width}-${name}.png`;
      const fullPage = !(await page.getByRole('dialog').isVisible());
      if (folder) await page.screenshot({ path, fullPage });
      const texts = await page.evaluate(() => [...globalThis.words]);
      const english = texts.filter((text) => /[a-z]{2}/i.test(text.replace(KEPT, '')));
      expect.soft(english, name).toEqual([]);
      await page.evaluate(() => globalThis.words.clear());
      expect.soft(await page.evaluate(overflowing), name).toEqual([]);
    }
    await expect(page.getByRole('main')).toBeVisible();
    return Object.assign(page, {
      named,
      check,
      press: (key, scope) => named(key, scope).first().click(),
      choose: (key) => page.getByRole('radio', { name: catalogue[key], exact: true }).check(),
      fill: (key, text) => page.getByLabel(catalogue[key], { exact: true }).fill(text),
    });
  };
}
