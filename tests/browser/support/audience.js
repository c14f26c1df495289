// Players who move when a test says so, for an audience to watch.

import { expect } from '@playwright/test';
import { ask } from './study.js';

/** Enters players who are only sockets, held by `page`. */
export async function enterPuppets(page, tournament, names, { engine = false } = {}) {
  const enter = ([tournament, name, engine]) =>
    new Promise((resolve) => {
      const socket = new WebSocket(new URL('ws', location.href.replace('http', 'ws')));
      const send = (body) => socket.send(JSON.stringify(body));
      globalThis.puppets = { ...globalThis.puppets, [name]: send };
      socket.onopen = () => send({ type: 'hello', name, engine });
      socket.onmessage = ({ data }) => {
        const { type, match, ref, message } = JSON.parse(data);
        if (type === 'welcome') send({ type: 'enter', tournament, ref: 'entry' });
        if (ref === 'entry') resolve(message ?? type);
        if (type === 'paired') send({ type: 'join', match });
      };
    });
  for (const name of names) {
    expect(await page.evaluate(enter, [tournament, name, engine])).toBe('tournament');
  }
}

/** The leg that leads a tournament's boards, once it is in play and is leg number `leg`. */
export async function leadingLeg(page, tournament, leg) {
  let view;
  async function read() {
    const [id] = (await ask(page, `tournaments/${tournament}`)).boards;
    view = id && (await ask(page, `matches/${id}`));
    return view?.status === 'playing' && view.duel.leg;
  }
  await expect.poll(read).toBe(leg);
  return view;
}

/**
 * Has the puppets play a leg of Euclid perfectly: to its end or, with `slip`, until the first
 * decision, which they get wrong. Gives the leg as it then is.
 */
export async function playPuppets(page, match, { slip = false } = {}) {
  for (;;) {
    const { game, moves, seats, turn, ply, result } = await ask(page, `matches/${match}`);
    if (result) return ask(page, `matches/${match}`);
    const { hints, choices } = await ask(page, 'analyse', { game, moves });
    const best = hints.move.multiple;
    const isSlip = slip && choices > 1;
    const move = { multiple: isSlip ? 2 * choices - 1 - best : best };
    const body = { type: 'move', match, ply, move };
    await page.evaluate(([name, body]) => globalThis.puppets[name](body), [seats[turn].name, body]);
    await expect.poll(async () => (await ask(page, `matches/${match}`)).ply).toBe(ply + 1);
    if (isSlip) return ask(page, `matches/${match}`);
  }
}
