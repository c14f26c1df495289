import { readFileSync } from 'node:fs';
import { test as base, expect } from '@playwright/test';
import { startServer } from './server.js';

export { expect };

const AXE = readFileSync(new URL(import.meta.resolve('axe-core/axe.min.js')), 'utf8');

export const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };

/** What phones leave to a page once the browser has drawn its bars: two upright, one on its side. */
export const SCREENS = [
  { width: 375, height: 553 },
  { width: 390, height: 664 },
  { width: 844, height: 340 },
];

export const SMALL_PHONE = { ...PHONE, viewport: SCREENS[0] };

/** Runs in the page, and throws there when a request is made from within the renderer's drawing. */
function forbidRequestsWhileDrawing() {
  Error.stackTraceLimit = 200;
  for (const [owner, name] of [
    [globalThis, 'fetch'],
    [WebSocket.prototype, 'send'],
  ]) {
    const original = owner[name];
    owner[name] = function (...values) {
      const fault = new Error('Drawing started a request.');
      if (/at (drawPage|drawPart) /.test(fault.stack)) reportError(fault);
      return original.apply(this, values);
    };
  }
}

export const test = base.extend({
  serverFlags: [[], { option: true }],
  /** The address of a running server, to use in place of one that the test starts. */
  serverUrl: [undefined, { option: true }],

  server: async ({ serverFlags, serverUrl }, use) => {
    if (serverUrl) return use({ url: serverUrl.replace(/\/?$/, '/') });
    const server = await startServer(serverFlags);
    await use(server);
    await server.remove();
  },

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it
  faults: async ({}, use) => {
    const faults = [];
    await use(faults);
    expect(faults).toEqual([]);
  },

  /**
   * Opens the page as a new person, in a browser of their own. The test fails if any such page
   * throws, breaks the content security policy, asks another host for anything or starts a request
   * while it draws.
   */
  visit: async ({ browser, server, faults }, use) => {
    const contexts = [];

    await use(async (address = '', { prepare, ...options } = {}) => {
      const url = new URL(address, server.url);
      const context = await browser.newContext(options);
      contexts.push(context);
      await context.addInitScript(forbidRequestsWhileDrawing);
      context.on('weberror', (error) => faults.push(error.error().stack));
      context.on('console', (message) => {
        if (/Content Security Policy|attribute/.test(message.text())) faults.push(message.text());
      });
      context.on('request', (request) => {
        if (new URL(request.url()).origin !== url.origin) faults.push(request.url());
      });
      const page = await context.newPage();
      await prepare?.(page);
      await page.goto(url.href);
      return page;
    });
    for (const context of contexts) await context.close();
  },
});

/** Checks the page with axe, in light and in dark, and that it does not scroll sideways. */
export async function expectAccessible(page) {
  for (const frame of page.frames()) {
    if (await frame.evaluate(() => !globalThis.axe)) await frame.evaluate(AXE);
  }
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    const only = colorScheme === 'dark' ? { runOnly: ['color-contrast'] } : {};
    const violations = await page.evaluate(
      async (only) =>
        (await globalThis.axe.run({ ...only, resultTypes: ['violations'] })).violations,
      only,
    );
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect(found, colorScheme).toEqual([]);
  }
  await page.emulateMedia({ colorScheme: null, reducedMotion: null });
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width).toBeLessThanOrEqual(page.viewportSize().width);
}

/** Where something is on the screen, once it has made its entrance and come to rest. */
export async function placeOf(locator) {
  await locator.evaluate((element) => {
    const movesIt = ({ effect }) =>
      effect.target.contains(element) && effect.getComputedTiming().endTime < Infinity;
    const moving = document.getAnimations().filter(movesIt);
    return Promise.allSettled(moving.map(({ finished }) => finished)).then(() => {});
  });
  return locator.boundingBox();
}
