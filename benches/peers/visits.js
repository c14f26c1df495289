// Play as the page does it: short timed matches, several to a visit.

/** @import { Server } from './server.js' */
/** @import { Piles } from './servers/euclid.js' */
/** @import { Message } from './sockets.js' */
import { once } from 'node:events';
import { take } from './servers/euclid.js';
import { close, open } from './sockets.js';
import { CLOCK } from './systems.js';

const MATCHES = 10;
/** @type {Piles} It lasts eight moves, and a dealt start about nine. */
const START = [55, 34];

/** The id of the news that a match has begun, which the page dismisses when the match is in view. */
const STARTED = /started\.\w+\.0/;

class Visitor {
  /** @type {{ wanted: Partial<Message>, resolve: (message: Message) => void } | undefined} */
  #awaited;

  /** @param {Server} server */
  static async arrive({ port, system }) {
    const visitor = new Visitor(port);
    await once(visitor.socket, 'open');
    for (const request of [{ type: 'hello', name: 'Guest' }, ...(system.first ?? [])]) {
      visitor.send(request);
      await visitor.sees({});
    }
    return visitor;
  }

  /** @param {number} port */
  constructor(port) {
    this.socket = open(port, '/ws').on('message', (data) => {
      const message = JSON.parse(data.toString());
      if (message.type === 'error') throw new Error(`a request was refused: ${data}`);
      const [id] = (message.type === 'changes' && STARTED.exec(data.toString())) || [];
      if (id) this.send({ type: 'dismiss', id });
      const { wanted = {}, resolve } = this.#awaited ?? {};
      if (Object.entries(wanted).every(([name, value]) => message[name] === value))
        resolve?.(message);
    });
  }

  /** @param {object} request */
  send(request) {
    this.socket.send(JSON.stringify(request));
    return this;
  }

  /**
   * @param {Partial<Message>} wanted
   * @returns {Promise<Message>} The next message that has those fields.
   */
  sees(wanted) {
    return new Promise((resolve) => {
      this.#awaited = { wanted, resolve };
    });
  }
}

/**
 * Two new guests play some matches and leave, over and over. It takes a step for each move.
 * @param {Server} server
 * @param {number} table Staggers the tables, so that they do not all leave together.
 * @returns {AsyncGenerator<unknown, never>}
 */
export async function* visits(server, table) {
  const create = { type: 'create', game: { kind: 'euclid', piles: START }, seat: 0, clock: CLOCK };
  for (let played = table % MATCHES; ; played = 0) {
    let [mover, other] = [await Visitor.arrive(server), await Visitor.arrive(server)];
    for (; played < MATCHES; played++) {
      const { match } = await mover.send(create).sees({ type: 'match', ply: 0 });
      await other.send({ type: 'join', match }).sees({ type: 'match', match });
      for (let ply = 0, after = take(START, 1); after; ply++, after = take(after, 1)) {
        mover.send({ type: 'move', match, ply, move: { multiple: 1 } });
        const { piles } = (await other.sees({ match, ply: ply + 1 })).position;
        if (piles[0] !== after[0] || piles[1] !== after[1])
          throw new Error(`ply ${ply} gave ${piles}`);
        [mover, other] = [other, mover];
        yield;
      }
    }
    await Promise.all([mover, other].map(({ socket }) => close(socket)));
  }
}
