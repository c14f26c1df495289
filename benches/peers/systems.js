// The servers that are measured: how to start each, and how to sit down at it.

/** @import { Seating, Table } from './sockets.js' */
import { join, resolve } from 'node:path';
import { HOST, protocolTable, relayTable } from './sockets.js';

/**
 * @typedef {object} System
 * @property {(port: number, folder: string) => string[]} command
 * @property {(seating: Seating) => Promise<Table>} seat
 * @property {object[]} [first] What a player asks for after `hello`.
 */

export const CLOCK = { initial_ms: 180_000, increment_ms: 2000 };

/** @param {string} path */
const here = (path) => resolve(import.meta.dirname, path);

/** @type {System['command']} */
const lastmove = (port, folder) => [
  here('../../target/release/lastmove'),
  ...['serve', '--listen', `${HOST}:${port}`, '--database', join(folder, 'bench.db')],
  ...['--log', 'warn'],
];

/** @type {System['command']} */
const unlimited = (port, folder) => [...lastmove(port, folder), '--no-rate-limits'];

const AS_THE_PAGE = [{ type: 'inbox', changes: true }, { type: 'redactions' }];

/** @type {Record<string, System>} */
export const systems = {
  page: {
    command: lastmove,
    seat: protocolTable({ terms: { clock: CLOCK }, first: AS_THE_PAGE }),
    first: AS_THE_PAGE,
  },
  plain: { command: unlimited, seat: protocolTable({ terms: { clock: CLOCK } }) },
  bun: {
    command: (port, folder) => [
      here('node_modules/.bin/bun'),
      ...[here('servers/bun.js'), String(port), join(folder, 'bench.db')],
    ],
    seat: protocolTable({}),
  },
  'durable-objects': {
    command: (port, folder) => [
      here('node_modules/.bin/workerd'),
      ...['serve', here('servers/durable-objects.capnp')],
      ...[`--socket-addr=http=${HOST}:${port}`, `--directory-path=disk=${folder}`],
    ],
    // The path chooses the match's object.
    seat: protocolTable({ path: () => `/ws/${crypto.randomUUID()}` }),
  },
  relay: {
    command: (port) => [here('relay/target/release/relay'), String(port)],
    seat: relayTable,
  },
};
