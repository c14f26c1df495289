// The least that a hand-tuned durable server can do: Bun's WebSockets, and SQLite with full sync
// and group commit. It checks moves, but has no clocks, limits, lists, presence or indexes.

/** @import { Piles, Request } from './euclid.js' */
import { Database } from 'bun:sqlite';
import { isOver, take } from './euclid.js';

/**
 * @typedef {object} Match
 * @property {string} id
 * @property {number} seq
 * @property {number} ply
 * @property {Piles} piles
 * @property {(string | undefined)[]} seats
 * @property {number} followers
 *
 * @typedef {{ player?: string, matches: Match[] }} Visitor
 * @typedef {Bun.ServerWebSocket<Visitor>} Socket
 * @typedef {{ write: () => void, done: () => void }} Job
 */

const [port, file] = process.argv.slice(2);
const db = new Database(file);
db.run(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
  CREATE TABLE IF NOT EXISTS players (id TEXT PRIMARY KEY, name TEXT, digest TEXT) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS events (id TEXT, seq INTEGER, body TEXT, PRIMARY KEY (id, seq))
    WITHOUT ROWID`);
const addPlayer = db.query('INSERT INTO players VALUES (?, ?, ?)');
const addEvent = db.query('INSERT INTO events VALUES (?, ?, ?)');
// The first two events seat the players.
const countMoves = db.query('SELECT count(*) - 2 AS ply FROM events WHERE id = ?');
/** @type {Map<string, Match>} */
const matches = new Map();

/** @type {Job[]} */
let batch = [];
const writeAll = db.transaction((/** @type {Job[]} */ jobs) => {
  for (const job of jobs) job.write();
});

/**
 * @param {Job['write']} write
 * @param {Job['done']} done
 */
function store(write, done) {
  if (batch.push({ write, done }) > 1) return;
  setImmediate(() => {
    const jobs = batch;
    batch = [];
    writeAll(jobs);
    for (const job of jobs) job.done();
  });
}

/** @type {(match: Match, event: object, done: Job['done']) => void} */
const append = (match, event, done) =>
  store(() => addEvent.run(match.id, ++match.seq, JSON.stringify(event)), done);

/** @type {(type: string, match: Match) => string} */
const show = (type, { id, seq, ply, piles }) =>
  JSON.stringify({
    type,
    match: id,
    seq,
    ply,
    turn: isOver(piles) ? null : ply % 2,
    position: { piles },
  });

const find = (/** @type {string} */ id) => /** @type {Match} */ (matches.get(id));

/**
 * @param {Socket} socket
 * @param {Match} match
 */
function follow(socket, match) {
  socket.subscribe(match.id);
  socket.data.matches.push(match);
  match.followers += 1;
  socket.send(show('match', match));
}

/**
 * @param {Socket} socket
 * @param {Match} match
 */
function sit(socket, match) {
  match.seats.push(socket.data.player);
  append(match, { seated: socket.data.player }, () => follow(socket, match));
}

/** @type {Record<Request['type'], (socket: Socket, request: Request) => void>} */
const requests = {
  hello(socket, { name }) {
    const [id, token] = [Bun.randomUUIDv7(), crypto.randomUUID()];
    socket.data.player = id;
    store(
      () => addPlayer.run(id, name, Bun.SHA256.hash(token, 'hex')),
      () => socket.send(JSON.stringify({ type: 'welcome', player: { id, name }, token })),
    );
  },
  create(socket, { game: { piles } }) {
    const match = { id: Bun.randomUUIDv7(), seq: 0, ply: 0, piles, seats: [], followers: 0 };
    matches.set(match.id, match);
    sit(socket, match);
  },
  join: (socket, request) => sit(socket, find(request.match)),
  watch: (socket, request) => follow(socket, find(request.match)),
  move(socket, { match: id, ply, move }) {
    const match = find(id);
    const isTurn = ply === match.ply && match.seats[ply % 2] === socket.data.player;
    const piles = isTurn && take(match.piles, move.multiple);
    if (!piles) return socket.send('{"type":"error","code":"illegal_move"}');
    Object.assign(match, { piles, ply: ply + 1 });
    append(match, move, () => server.publish(id, show('state', match)));
  },
};

/** @type {Bun.Server<Visitor>} */
const server = Bun.serve({
  hostname: '127.0.0.1',
  port: Number(port),
  fetch(request) {
    if (server.upgrade(request, { data: { matches: [] } })) return;
    return Response.json(countMoves.get(request.url.split('/').at(-1) ?? ''));
  },
  websocket: {
    message(socket, text) {
      /** @type {Request} */
      const request = JSON.parse(String(text));
      requests[request.type](socket, request);
    },
    close(/** @type {Socket} */ { data }) {
      for (const match of data.matches) if (--match.followers === 0) matches.delete(match.id);
    },
  },
});
