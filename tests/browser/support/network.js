// A real TCP link between a page and its server, which a test can spoil. It carries HTTP and
// WebSockets alike. To read or change single messages, see `link.js`.

import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { test as base } from './fixtures.js';

/** Listens on a free loopback port, and passes each connection on to `target`. */
export async function startNetwork(target) {
  const { hostname, port } = new URL(target);
  const sockets = new Set();
  const SOUND = { roundTripMs: 0, bitsPerSecond: Infinity, isRefusing: false, lost: [] };
  const state = { ...SOUND };

  const busyUntil = { up: 0, down: 0 };

  /** How long `size` bytes take to leave, behind those of every connection. */
  function sendingMs(size, direction) {
    const now = performance.now();
    busyUntil[direction] =
      Math.max(now, busyUntil[direction]) + (8000 * size) / state.bitsPerSecond;
    return busyUntil[direction] - now;
  }

  /** Carries bytes one way, in order, and then the close. */
  function carry(from, to, direction) {
    const isNarrow = state.bitsPerSecond < Infinity;
    // TCP's handshake.
    let queue = direction === 'up' && isNarrow ? sleep(1.5 * state.roundTripMs) : Promise.resolve();
    // TCP delivers nothing that follows a gap.
    let hasGap = false;
    const later = (deliver, size = 0) => {
      hasGap ||= state.lost.includes(direction);
      if (hasGap) return;
      const due =
        state.roundTripMs > 0 && sleep(state.roundTripMs / 2 + sendingMs(size, direction));
      queue = queue.then(() => due).then(deliver);
    };
    sockets.add(from);
    from.setNoDelay();
    from.on('data', (bytes) => later(() => to.writable && to.write(bytes), bytes.length));
    from.on('error', () => from.destroy());
    from.on('close', () => {
      sockets.delete(from);
      later(() => to.end());
    });
  }

  const listener = createServer((near) => {
    if (state.isRefusing) return near.resetAndDestroy();
    const far = connect(port, hostname);
    near.once('data', (bytes) => {
      if (/^GET \S*\/ws /.test(bytes.toString('latin1'))) network.webSockets++;
    });
    carry(near, far, 'up');
    carry(far, near, 'down');
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${listener.address().port}/`;

  const network = {
    url,
    /** How many WebSockets pages have tried to open, not counting those refused. */
    webSockets: 0,
    /** The address, through this link, of a `#/path` or of another page's URL. */
    to: (address = '') => url + new URL(address, url).hash,
    /** Adds this much to every round trip. */
    delay(roundTripMs) {
      state.roundTripMs = roundTripMs;
    },
    /** Has all connections share this rate each way, and new ones cost a round trip. */
    narrow(bitsPerSecond) {
      state.bitsPerSecond = bitsPerSecond;
    },
    /** Closes every connection, so that both ends know. New ones get through. */
    cut() {
      for (const socket of sockets) socket.destroy();
    },
    /** Cuts, and turns new connections away. */
    refuse() {
      state.isRefusing = true;
      network.cut();
    },
    /** Loses all that is sent, closes too, and tells nobody. `'up'` or `'down'` loses one way. */
    blackHole(direction) {
      state.lost = direction ? [direction] : ['up', 'down'];
    },
    /** Makes the link sound again. A connection that lost anything stays silent for good. */
    restore() {
      Object.assign(state, SOUND);
    },
    close() {
      listener.close();
      network.cut();
    },
  };
  return network;
}

/** Adds `network`. A page is behind it when opened with `visit(network.to('#/path'))`. */
export const test = base.extend({
  network: async ({ server }, use) => {
    const network = await startNetwork(server.url);
    await use(network);
    network.close();
  },
});
