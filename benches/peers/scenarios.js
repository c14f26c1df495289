// What is measured. Outside `visits`, every match is the same 44 moves of Euclid.

/** @import { Server } from './server.js' */
/** @import { Piles } from './servers/euclid.js' */
/** @import { Table } from './sockets.js' */
import { deepStrictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { take } from './servers/euclid.js';
import { converse, HOST, times } from './sockets.js';
import { CLOCK } from './systems.js';
import { visits } from './visits.js';

/** @typedef {Record<string, number>} Figures */

/** @type {Piles} */
const START = [1134903170, 701408733];
/** @type {Piles[]} The position after each move. */
const GAME = [];
for (let piles = take(START, 1); piles; piles = take(piles, 1)) GAME.push(piles);

/**
 * @param {number[]} samples
 * @param {number} share
 */
export const quantile = (samples, share) =>
  Float64Array.from(samples).sort()[Math.ceil(share * samples.length) - 1] ?? Number.NaN;

/**
 * @param {Server} server
 * @param {Seating['onSeen']} onSeen
 * @typedef {import('./sockets.js').Seating} Seating
 */
const seat = ({ system, port }, spectators = 0, onSeen = () => {}) =>
  system.seat({ port, piles: START, spectators, onSeen });

/**
 * Checks what the opponent sees, and gives the milliseconds until they did.
 * @param {Table} table
 * @param {number} ply
 */
async function move(table, ply) {
  const [after = START, began] = [GAME[ply], performance.now()];
  const seen = await table.move(ply, after);
  if (seen[0] !== after[0] || seen[1] !== after[1]) throw new Error(`ply ${ply} gave ${seen}`);
  return performance.now() - began;
}

/**
 * Plays match after match at one table, a move at each step.
 * @param {Server} server
 * @returns {AsyncGenerator<number, never>}
 */
async function* moves(server) {
  for (;;) {
    const table = await seat(server);
    for (const ply of GAME.keys()) yield await move(table, ply);
    await table.close();
  }
}

/** @type {Promise<unknown>} */
let lastTurn = Promise.resolve();

/**
 * 200 matches at once. The cost of a move includes connecting and seating. The servers have the
 * machine for half a second each in turn, so all meet the same changes in its speed.
 * @param {typeof visits} steps
 */
const play = (steps) => async (/** @type {Server} */ server) => {
  const tables = Array.from({ length: 200 }, (_, table) => steps(server, table));
  const turn = async () => {
    const [before, began] = [server.used(), performance.now()];
    let made = 0;
    const playOn = async (/** @type {ReturnType<typeof steps>} */ table) => {
      for (; performance.now() < began + 500; made++) await table.next();
    };
    await Promise.all(tables.map(playOn));
    return { made, ms: performance.now() - began, before, after: server.used() };
  };
  /** @type {Awaited<ReturnType<typeof turn>>[]} */
  const turns = [];
  while (turns.length < 28) {
    lastTurn = lastTurn.then(async () => turns.push(await turn()));
    await lastTurn;
  }
  // Killing this server must not disturb the others' last turns.
  await lastTurn;
  /** @param {(turn: (typeof turns)[number]) => number} amount */
  const total = (amount) => turns.slice(8).reduce((sum, turn) => sum + amount(turn), 0);
  const made = total((turn) => turn.made);
  /** @param {keyof ReturnType<Server['used']>} what */
  const perMove = (what) => total(({ before, after }) => after[what] - before[what]) / made;
  return {
    'CPU a move, µs': perMove('cpuUs'),
    'bytes to disk a move': perMove('diskBytes'),
    'moves a second': (made / total((turn) => turn.ms)) * 1000,
  };
};

/**
 * One match alone. The pauses are random, so as not to lock on to a server's tick.
 * @param {Server} server
 */
async function lone(server) {
  /** @type {number[]} */
  const delays = [];
  for await (const delay of moves(server)) {
    if (delays.push(delay) === 150) break;
    await sleep(Math.random() * 50);
  }
  return { 'move to opponent, ms': quantile(delays, 0.5) };
}

/** @param {Server} server */
async function idle(server) {
  await times(10, async () => (await seat(server)).close());
  await sleep(500);
  const empty = server.residentKiB();
  const tables = await times(2000, () => seat(server));
  await sleep(3000);
  const seated = server.residentKiB();
  // Every connection must still work.
  await Promise.all(tables.map((table) => move(table, 0)));
  return { 'KiB a connection': (seated - empty) / (2 * tables.length) };
}

/** @param {Server} server */
async function spectators(server) {
  const count = 1000;
  const watch = async () => {
    let awaited = { ply: 0, left: 0, resolve: () => {} };
    const table = await seat(server, count, (ply) => {
      if (ply === awaited.ply && --awaited.left === 0) awaited.resolve();
    });
    await sleep(100);
    const before = server.used().cpuUs;
    for (const ply of GAME.keys()) {
      const seenByAll = new Promise((resolve) => {
        awaited = { ply: ply + 1, left: count, resolve: () => resolve(null) };
      });
      await Promise.all([move(table, ply), seenByAll]);
    }
    const used = server.used().cpuUs - before;
    await table.close();
    return used;
  };
  await watch();
  const used = (await watch()) + (await watch()) + (await watch());
  return { 'CPU a delivery, µs': used / (3 * GAME.length * (count + 2)) };
}

/**
 * 2,000 followers of the lobby, with 30 open matches and 50 in play: first with no move, and then
 * with one a second in each.
 * @param {boolean} changes
 */
const lobby = (changes) => async (/** @type {Server} */ server) => {
  const terms = { type: 'create', game: { kind: 'paint_chain' }, clock: CLOCK };
  await times(30, () => converse(server.port, '/ws', [{ type: 'hello' }, terms]));
  const tables = await times(50, () => seat(server));
  // A clock runs once both have moved.
  for (const ply of [0, 1]) await Promise.all(tables.map((table) => move(table, ply)));
  await sleep(1000);
  let bytes = 0;
  await times(2000, async () => {
    const { socket } = await converse(server.port, '/ws', [
      { type: 'lobby', ...(changes && { changes }) },
    ]);
    socket.removeAllListeners('message').on('message', (/** @type {Buffer} */ data) => {
      bytes += data.length;
    });
  });
  const megabytesASecond = async (/** @type {() => Promise<unknown>} */ work) => {
    const [before, began] = [bytes, performance.now()];
    await work();
    return (bytes - before) / 1000 / (performance.now() - began);
  };
  const playOn = async (/** @type {Table} */ table) => {
    await sleep(Math.random() * 1000);
    for (let ply = 2; ply < 12; ply++) await Promise.all([move(table, ply), sleep(1000)]);
  };
  return {
    'MB a second, nobody moving': await megabytesASecond(() => sleep(3000)),
    'MB a second, in play': await megabytesASecond(() => Promise.all(tables.map(playOn))),
    'memory, MiB': server.residentKiB() / 1024,
  };
};

/**
 * Fails unless the moves that were seen survive SIGKILL.
 * @param {Server} server
 */
async function crash(server) {
  const table = await seat(server);
  for (let ply = 0; ply < 10; ply++) await move(table, ply);
  await server.kill();
  await server.start();
  const stored = await fetch(`http://${HOST}:${server.port}/api/matches/${table.id}`);
  const { ply } = /** @type {{ ply: number }} */ (await stored.json());
  deepStrictEqual(ply, 10);
  return { 'moves kept, of 10': ply };
}

const DURABLE = ['page', 'bun', 'durable-objects'];

/**
 * @typedef {object} Scenario
 * @property {string[]} systems
 * @property {(server: Server) => Promise<Figures>} measure
 * @property {boolean} [takesTurns] Whether it is given all the servers at once.
 */

/** @type {Record<string, Scenario>} */
export const scenarios = {
  visits: { systems: ['page', 'plain', 'bun'], measure: play(visits), takesTurns: true },
  long: { systems: [...DURABLE, 'relay'], measure: play(moves), takesTurns: true },
  lone: { systems: [...DURABLE, 'relay'], measure: lone },
  idle: { systems: ['plain', ...DURABLE, 'relay'], measure: idle },
  spectators: { systems: [...DURABLE, 'relay'], measure: spectators },
  lobby: { systems: ['plain'], measure: lobby(true) },
  'whole-lobby': { systems: ['plain'], measure: lobby(false) },
  crash: { systems: DURABLE, measure: crash },
};
