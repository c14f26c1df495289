// Cloudflare's workerd, with one Durable Object and one SQLite file a match. The runtime holds each
// message back until the writes before it are on disk. It stores no guests.

/** @import * as Workers from '@cloudflare/workers-types/index' */
/** @import { Piles, Request } from './euclid.js' */
import { take } from './euclid.js';

const { Response, WebSocketPair } = /** @type {typeof Workers} */ (
  /** @type {unknown} */ (globalThis)
);

const idOf = (/** @type {Workers.Request} */ request) => request.url.split('/').at(-1) ?? '';

export class Match {
  /** @type {Set<Workers.WebSocket>} */
  sockets = new Set();
  /** @type {Workers.WebSocket[]} */
  seats = [];
  /** @type {Piles} */
  piles = [0, 0];
  ply = 0;
  id = '';

  /** @param {Workers.DurableObjectState} state */
  constructor({ storage }) {
    this.sql = storage.sql;
    this.sql.exec('CREATE TABLE IF NOT EXISTS events (seq INTEGER PRIMARY KEY, body TEXT)');
  }

  /** @param {Workers.Request} request */
  fetch(request) {
    this.id = idOf(request);
    if (!request.headers.has('upgrade')) {
      // The first two events seat the players.
      return Response.json(this.sql.exec('SELECT count(*) - 2 AS ply FROM events').one());
    }
    const { 0: client, 1: socket } = new WebSocketPair();
    socket.accept();
    socket.addEventListener('message', ({ data }) => this.answer(socket, String(data)));
    socket.addEventListener('close', () => {
      if (this.sockets.delete(socket)) socket.close();
    });
    this.sockets.add(socket);
    return new Response(null, { status: 101, webSocket: client });
  }

  /** @param {string} type */
  show(type) {
    return JSON.stringify({ type, match: this.id, ply: this.ply, position: { piles: this.piles } });
  }

  /**
   * @param {Workers.WebSocket} socket
   * @param {string} text
   */
  answer(socket, text) {
    const { type, game, ply, move } = /** @type {Request} */ (JSON.parse(text));
    if (type === 'hello') return socket.send('{"type":"welcome"}');
    if (type === 'watch') return socket.send(this.show('match'));
    if (type === 'move') {
      const isTurn = ply === this.ply && this.seats[ply % 2] === socket;
      const piles = isTurn && take(this.piles, move.multiple);
      if (!piles) return socket.send('{"type":"error","code":"illegal_move"}');
      Object.assign(this, { piles, ply: ply + 1 });
    } else {
      if (type === 'create') this.piles = game.piles;
      this.seats.push(socket);
    }
    this.sql.exec('INSERT INTO events (body) VALUES (?)', text);
    const shown = this.show(type === 'move' ? 'state' : 'match');
    for (const follower of type === 'move' ? this.sockets : [socket]) follower.send(shown);
  }
}

export default {
  /**
   * @param {Workers.Request} request
   * @param {{ MATCHES: Workers.DurableObjectNamespace }} bindings
   */
  fetch: (request, { MATCHES }) => MATCHES.get(MATCHES.idFromName(idOf(request))).fetch(request),
};
