// How the page asks for attention, and what decides whether it has it.

import { expect } from '@playwright/test';

export const bell = (page) => page.getByRole('button', { name: /^Inbox/ });
export const inbox = (page) => page.getByRole('dialog', { name: 'Inbox' });
export const notices = (page) => page.getByRole('complementary', { name: 'Notices' });
export const tones = (page) => page.evaluate(() => globalThis.tones);

export function expectCount(page, count) {
  return expect(bell(page)).toHaveText(count > 0 ? String(count) : '');
}

export function countTones(page) {
  return page.addInitScript(() => {
    const { start } = OscillatorNode.prototype;
    globalThis.tones = 0;
    OscillatorNode.prototype.start = function (when) {
      globalThis.tones++;
      start.call(this, when);
    };
  });
}

/** Lets every tab's wait for its turn run out. They must share an installed clock. */
export function letTabsAct(page) {
  return page.clock.runFor(3500);
}

/** Sends requests as a page's player, on a socket of their own. Gives the replies. */
export function sendAs(page, requests) {
  return page.evaluate(async (requests) => {
    const socket = new WebSocket(new URL('ws', location.href.replace('http', 'ws')));
    await new Promise((resolve) => socket.addEventListener('open', resolve));
    const hello = { type: 'hello', token: localStorage.getItem('lastmove:/:token') };
    const replies = [];
    for (const [ref, body] of [hello, ...requests].entries()) {
      socket.send(JSON.stringify({ ...body, ref }));
      const reply = await new Promise((resolve) => {
        socket.onmessage = ({ data }) => JSON.parse(data).ref === ref && resolve(JSON.parse(data));
      });
      if (reply.type === 'error') throw new Error(reply.message);
      replies.push(reply);
      if (reply.type === 'match')
        socket.send(JSON.stringify({ type: 'unwatch', match: reply.match }));
    }
    socket.close();
    return replies.slice(1);
  }, requests);
}
