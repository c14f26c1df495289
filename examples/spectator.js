// Prints a match as it is played: the one that is named, or else the best one in the lobby.
//
//   node examples/spectator.js ws://127.0.0.1:7070/ws [MATCH]
//
// Before Node 22, put --experimental-websocket after `node`.

/** @import { Message, Position, Request } from '../client/protocol.js' */

const [url, named] = process.argv.slice(2);
if (!url) fail('Usage: node spectator.js ws://HOST:PORT/ws [MATCH]');
if (!globalThis.WebSocket) fail('This version of Node needs --experimental-websocket.');

const socket = new WebSocket(url);
let watching = named;
/** @type {string[]} */
let names = [];

socket.onopen = () => send(named ? { type: 'watch', match: named } : { type: 'lobby' });
socket.onmessage = ({ data }) => receive(JSON.parse(data));
socket.onerror = () => fail(`The connection to ${url} failed.`);
socket.onclose = () => fail('The server closed the connection.');

/** @param {Message} message Types that are not known here are ignored, as they must be. */
function receive(message) {
  if (message.type === 'error') fail(message.message);
  if (message.type === 'lobby' && !watching) {
    watching = message.live[0]?.match;
    if (!watching) return;
    send({ type: 'leave_lobby' });
    send({ type: 'watch', match: watching });
  }
  if (message.type === 'match') {
    names = message.seats.map((seat) => seat?.name ?? '(free seat)');
    console.log(names.join(' v '));
  }
  if (message.type === 'match' || message.type === 'state') {
    console.log(`${message.ply}: ${draw(message.position)}`);
    if (!message.result) return;
    const { winner, reason } = message.result;
    console.log(`${winner === null ? 'Nobody' : names[winner]} won (${reason})`);
    socket.onclose = socket.onerror = null;
    socket.close();
  }
}

/** @param {Position} position */
function draw(position) {
  return 'ring' in position ? position.ring : position.piles.join(' and ');
}

/** @param {Request} request */
function send(request) {
  socket.send(JSON.stringify(request));
}

/**
 * @param {string} reason
 * @returns {never}
 */
function fail(reason) {
  console.error(reason);
  process.exit(1);
}
