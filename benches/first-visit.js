// Times a first visit over plain HTTP/1.1 at 1.6 Mbit/s with 150 ms a round trip, and a room that
// arrives together. Run `cargo build && node benches/first-visit.js`.

import { chromium } from '@playwright/test';
import config from '../playwright.config.js';
import { startNetwork } from '../tests/browser/support/network.js';
import { ask } from '../tests/browser/support/play.js';
import { startServer } from '../tests/browser/support/server.js';
import { host } from '../tests/browser/support/tournaments.js';

const RUNS = 7;
const ROOM = 60;
const PHONE = { viewport: { width: 360, height: 600 }, hasTouch: true, isMobile: true };
const GAME = { kind: 'paint_chain', beads: 16, paint: 3 };

const server = await startServer();
const browser = await chromium.launch(config.use.launchOptions);

/** Runs in the page. Presses `pressed` as soon as it is there, and notes when `goal` is. */
function hurry({ pressed, goal }) {
  globalThis.reached = new Promise((resolve) => {
    new MutationObserver(() => {
      const button = pressed && document.querySelector(pressed);
      if (button) pressed = button.click();
      if (document.querySelector(goal)) resolve(Date.now());
    }).observe(document, { childList: true, subtree: true, attributes: true });
  });
}

async function arrive(address, steps) {
  const page = await browser.newPage(PHONE);
  let requests = 0;
  page.on('request', () => requests++);
  await page.addInitScript(hurry, steps);
  return async () => {
    const began = Date.now();
    await page.goto(address, { waitUntil: 'commit', timeout: 300_000 });
    await page.locator(steps.goal).waitFor({ timeout: 300_000 });
    const ms = (await page.evaluate(() => globalThis.reached)) - began;
    return { ms, requests, page };
  };
}

async function time(name, pathOf, steps) {
  const runs = [];
  for (let run = 0; run < RUNS; run++) {
    const network = await startNetwork(server.url);
    network.delay(150);
    network.narrow(1_600_000);
    runs.push(await (await arrive(network.url + (await pathOf()), steps))());
    await runs.at(-1).page.close();
    network.close();
  }
  const { ms, requests } = runs.sort((a, b) => a.ms - b.ms)[(RUNS - 1) / 2];
  console.log(`${name}: median ${ms} ms (${runs[0].ms}–${runs.at(-1).ms}), ${requests} requests`);
}

try {
  const friend = await browser.newPage();
  await friend.goto(server.url);
  await friend.getByRole('main').waitFor();
  const invite = async () => (await ask(friend, { type: 'create', game: GAME, seat: 1 })).match;
  const { tournament } = await host(friend);
  const toBoard = { pressed: 'main .button.primary', goal: '.board.playable' };
  const toDoor = { goal: 'main form input' };

  await time('Home page, to a match with a bot', () => '', toBoard);
  await time('Invitation, to the first turn', async () => `m/${await invite()}`, toBoard);
  await time('Tournament, to its form', () => `t/${tournament}`, toDoor);

  const phones = [];
  while (phones.length < ROOM) phones.push(await arrive(`${server.url}t/${tournament}`, toDoor));
  const room = await Promise.all(phones.map((go) => go()));
  console.log(
    `${room.length} phones at once: all in after ${Math.max(...room.map(({ ms }) => ms))} ms`,
  );
} finally {
  await browser.close();
  await server.remove();
}
