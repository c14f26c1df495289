// The driver's side of a match: a client of Lastmove's protocol, and one of the relay.

/** @import { Piles } from './servers/euclid.js' */
import WebSocket from 'ws';

export const HOST = '127.0.0.1';

/**
 * @typedef {object} Table A match with its players seated.
 * @property {string} id
 * @property {(ply: number, after: Piles) => Promise<Piles>} move Gives what the opponent then sees.
 * @property {() => Promise<unknown>} close
 *
 * @typedef {object} Seating
 * @property {number} port
 * @property {Piles} piles
 * @property {number} spectators
 * @property {(ply: number) => void} onSeen Called for each state that a spectator gets.
 *
 * @typedef {{ type: string, match: string, ply: number, position: { piles: Piles } }} Message
 */

let opened = 0;

/**
 * Each socket comes from a loopback address of its own, as visitors do, so none meets a rate limit.
 * @param {number} port
 * @param {string} path
 */
export const open = (port, path) =>
  new WebSocket(`ws://${HOST}:${port}${path}`, {
    localAddress: `127.2.${Math.floor(++opened / 250) % 250}.${1 + (opened % 250)}`,
    perMessageDeflate: false,
    skipUTF8Validation: true,
    // A run ends by killing its server. One that fails sooner meets the deadline.
  }).on('error', () => {});

/** @param {WebSocket} socket */
export const close = (socket) => new Promise((closed) => socket.once('close', closed).close());

/**
 * Does a job `count` times, at most 50 at once.
 * @template T
 * @param {number} count
 * @param {(index: number) => Promise<T>} job
 */
export async function times(count, job) {
  /** @type {T[]} */
  const results = [];
  let started = 0;
  const work = async () => {
    while (started < count) results.push(await job(started++));
  };
  await Promise.all(Array.from({ length: Math.min(count, 50) }, work));
  return results;
}

/** Turns what the players are sent into the promise that a move gives. */
class Opponent {
  /** @type {{ ply: number, resolve: (piles: Piles) => void } | undefined} */
  #awaited;

  /**
   * @param {number} ply
   * @returns {Promise<Piles>}
   */
  sees(ply) {
    return new Promise((resolve) => {
      this.#awaited = { ply: ply + 1, resolve };
    });
  }

  /**
   * @param {number} seat
   * @param {number} ply
   * @param {Piles} piles
   */
  update(seat, ply, piles) {
    if (this.#awaited?.ply === ply && ply % 2 === seat) this.#awaited.resolve(piles);
  }
}

/**
 * Opens a socket and makes each request when the last is answered. Gives the last answer, and
 * passes on whatever comes later.
 * @param {number} port
 * @param {string} path
 * @param {object[]} requests
 * @param {(message: Message) => void} [onLater]
 * @returns {Promise<{ socket: WebSocket, answer: Message }>}
 */
export function converse(port, path, requests, onLater) {
  return new Promise((resolve) => {
    const socket = open(port, path);
    let asked = 0;
    const ask = () => socket.send(JSON.stringify(requests[asked++]));
    socket.on('open', ask).on('message', (data) => {
      const answer = JSON.parse(data.toString());
      if (answer.type === 'error') throw new Error(`a request was refused: ${data}`);
      if (asked < requests.length) ask();
      else if (asked++ === requests.length) resolve({ socket, answer });
      else onLater?.(answer);
    });
  });
}

/**
 * Each player is a new guest on a new socket.
 * @param {{ terms?: object, first?: object[], path?: () => string }} options `terms` are added to
 *   `create`, and each player asks `first` before sitting down.
 * @returns {(seating: Seating) => Promise<Table>}
 */
export const protocolTable =
  ({ terms, first = [], path: choosePath = () => '/ws' }) =>
  async ({ port, piles, spectators, onSeen }) => {
    const [path, opponent] = [choosePath(), new Opponent()];
    const sit = (/** @type {number} */ seat, /** @type {object} */ entry) =>
      converse(port, path, [{ type: 'hello', name: `Player ${seat}` }, ...first, entry], (news) => {
        if (news.position) opponent.update(seat, news.ply, news.position.piles);
      });
    const game = { kind: 'euclid', piles };
    const host = await sit(0, { type: 'create', game, seat: 0, ...terms });
    const id = host.answer.match;
    const players = [host, await sit(1, { type: 'join', match: id })];
    const audience = await times(spectators, () =>
      converse(
        port,
        path,
        [{ type: 'watch', match: id }],
        (news) => news.position && onSeen(news.ply),
      ),
    );
    return {
      id,
      move(ply) {
        const request = { type: 'move', match: id, ply, move: { multiple: 1 } };
        players[ply % 2]?.socket.send(JSON.stringify(request));
        return opponent.sees(ply);
      },
      close: () => Promise.all([...players, ...audience].map(({ socket }) => close(socket))),
    };
  };

/**
 * The relay knows no rules, so the mover sends the position.
 * @param {Seating} seating
 * @returns {Promise<Table>}
 */
export async function relayTable({ port, spectators, onSeen }) {
  const [id, opponent] = [crypto.randomUUID(), new Opponent()];
  /** @type {(onNews: (news: { ply: number, piles: Piles }) => void) => Promise<WebSocket>} */
  const enter = (onNews) =>
    new Promise((resolve) => {
      const socket = open(port, `/${id}`).once('message', () =>
        resolve(socket.on('message', (data) => onNews(JSON.parse(data.toString())))),
      );
    });
  const sit = (/** @type {number} */ seat) =>
    enter(({ ply, piles }) => opponent.update(seat, ply, piles));
  const players = [await sit(0), await sit(1)];
  const audience = await times(spectators, () => enter(({ ply }) => onSeen(ply)));
  return {
    id,
    move(ply, piles) {
      players[ply % 2]?.send(JSON.stringify({ ply: ply + 1, piles }));
      return opponent.sees(ply);
    },
    close: () => Promise.all([...players, ...audience].map(close)),
  };
}
