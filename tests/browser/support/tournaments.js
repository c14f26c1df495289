// What hosts and entrants do.

import { errors, expect } from '@playwright/test';
import { ask, button, region } from './play.js';
import { downloadWorkbook } from './workbook.js';

export const place = (page) => region(page, 'Your place');
export const strip = (page) => page.getByRole('navigation', { name: 'Tournament' });
export const podium = (page) => page.getByRole('list', { name: 'Podium' }).getByRole('listitem');

/** Has a page's player host a quick tournament, and gives it. */
export function host(page, terms) {
  const clock = { initial_ms: 300_000, increment_ms: 0 };
  const length = terms?.format === 'round_robin' ? {} : { format: 'arena', duration_ms: 900_000 };
  const game = { kind: 'euclid' };
  return ask(page, { type: 'host', game, difficulty: 1, clock, ...length, ...terms });
}

export async function typeCode(phone, code) {
  await phone.getByLabel('Tournament code').fill(code);
  await button(phone, 'Join').tap();
}

export async function giveName(phone, name) {
  await phone.getByLabel('Your name').fill(name);
  await button(phone, 'Join').tap();
}

/**
 * Plays every turn by touch, taking the most, until `isDone`. It is asked before each move.
 * @param {() => boolean | Promise<boolean>} isDone
 */
export async function playUntil(phone, isDone) {
  const playable = phone.locator('.board.playable');
  while (!(await isDone())) {
    try {
      await playable.waitFor({ timeout: 500 });
      if (await isDone()) return;
      await playable.locator('.controls .square').first().tap({ timeout: 10_000 });
      await playable.locator('.confirm').tap({ timeout: 10_000 });
    } catch (error) {
      if (phone.isClosed()) return;
      // There is no turn to take just now.
      if (!(error instanceof errors.TimeoutError)) throw error;
    }
  }
}

/** Plays in the background. Gives a function that stops it. */
export function keepPlaying(phone) {
  let isStopped = false;
  const playing = playUntil(phone, () => isStopped);
  return () => {
    isStopped = true;
    return playing;
  };
}

/** For `prepare`: counts in `heldLocks` the page's requests that the screen stay on. */
export function countWakeLocks(page) {
  return page.addInitScript(() => {
    globalThis.heldLocks = 0;
    navigator.wakeLock.request = async () => {
      globalThis.heldLocks++;
      return { release: () => globalThis.heldLocks-- };
    };
  });
}

/** Nothing on the projector is off the screen or over its neighbour, and no name is small or cut. */
export async function expectReadable(screen) {
  const faults = () =>
    screen.locator('.projector').evaluate((projector) => {
      const all = (selector) => [...projector.querySelectorAll(selector)];
      const isOff = (element) => {
        const { left, top, right, bottom } = element.getBoundingClientRect();
        return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
      };
      const boxes = all('li, img, .code, .button');
      const overlaps = (element) => {
        const a = element.getBoundingClientRect();
        return boxes.some((other) => {
          const b = other.getBoundingClientRect();
          const meets = a.left < b.right - 1 && b.left < a.right - 1;
          return other !== element && meets && a.top < b.bottom - 1 && b.top < a.bottom - 1;
        });
      };
      const isUnreadable = (name) =>
        name.scrollWidth > name.clientWidth ||
        Number.parseFloat(getComputedStyle(name).fontSize) < 28;
      return [
        ...all('li, p, img, .button').filter(isOff),
        ...boxes.filter(overlaps),
        ...all('li bdi').filter(isUnreadable),
      ].map(({ outerHTML }) => outerHTML.slice(0, 120));
    });
  await expect.poll(faults).toEqual([]);
  expect(await screen.evaluate(() => document.documentElement.scrollHeight)).toBe(1080);
}

/**
 * Enters players who are only sockets, held by `page`. They take the least at each turn, or, if
 * `idle`, only enter.
 */
export async function enterSockets(page, tournament, names, { idle = false } = {}) {
  const enter = ([tournament, name, idle]) =>
    new Promise((resolve) => {
      const socket = new WebSocket(new URL('ws', location.href.replace('http', 'ws')));
      const send = (body) => socket.send(JSON.stringify(body));
      const seats = new Map();
      socket.onopen = () => send({ type: 'hello', name });
      socket.onmessage = ({ data }) => {
        const { type, match, you, turn, ply, ref, message } = JSON.parse(data);
        if (type === 'welcome') send({ type: 'enter', tournament, ref: 'entry' });
        if (ref === 'entry') {
          resolve(message ?? type);
          if (idle) socket.close();
        }
        if (type === 'paired') send({ type: 'join', match });
        if (type === 'match') seats.set(match, you);
        if ((type === 'match' || type === 'state') && turn !== null && turn === seats.get(match)) {
          send({ type: 'move', match, ply, move: { multiple: 1 } });
        }
      };
    });
  for (const name of names) {
    expect(await page.evaluate(enter, [tournament, name, idle])).toBe('tournament');
  }
}

/** The rows of the CSV that a tournament's page links to, without the heading. */
export async function downloadStandings(page) {
  const file = await downloadWorkbook(button(page, 'Download standings'));
  expect(file.name).toBe(`${await page.getByRole('heading', { level: 1 }).textContent()}.xlsx`);
  return file.sheets.Standings.slice(1).map(([rank, name, points, won, lost]) => ({
    rank,
    name,
    points,
    won,
    lost,
  }));
}

/** Each row of the cross-table ends in the sum of its other cells. */
export async function expectRowsToAddUp(page) {
  const gaps = () =>
    page.locator('.cross-table tbody tr').evaluateAll((rows) =>
      rows.map((row) => {
        const cells = [...row.querySelectorAll('td')];
        const [total, ...parts] = cells
          .reverse()
          .map((cell) => Number.parseInt(cell.textContent || '0', 10));
        return total - parts.reduce((sum, part) => sum + part, 0);
      }),
    );
  await expect.poll(async () => [...new Set(await gaps())]).toEqual([0]);
}
