// The lobby, and this tab's search for an opponent.

/** @import { Kind, Lobby, TimeControl } from '../protocol.js' */
import { isRefusal } from '../net/refusal.js';
import { keepFresh, listen, request, tell } from '../net/socket.js';
import { notifyFailure } from '../ui/announce.js';
import { redraw } from '../ui/dom.js';
import { navigate } from '../ui/router.js';

/** After this long without an opponent, the bot is offered. */
const SLOW_SEEK_MS = 8000;

/** @typedef {{ kind: Kind, clock: TimeControl | null, rated: boolean }} Wish */

export const lobby = {
  /** @type {Lobby | null} */
  latest: null,
  /** @type {(Wish & { isSlow: boolean }) | null} */
  seek: null,
};

let seeking = new AbortController();

/**
 * Keeps `lobby.latest` current until `signal` is aborted.
 * @param {AbortSignal} signal
 */
export function followLobby(signal) {
  keepFresh(() => tell({ type: 'lobby' }), signal);
  signal.addEventListener('abort', () => {
    lobby.latest = null;
    tell({ type: 'leave_lobby' });
  });
}

/**
 * Looks for an opponent. A seek ends with its socket, so each new socket asks again.
 * @param {Wish} wish
 */
export function seek(wish) {
  forgetSeek();
  seeking = new AbortController();
  const mine = { ...wish, isSlow: false };
  lobby.seek = mine;
  setTimeout(() => {
    mine.isSlow = true;
    redraw();
  }, SLOW_SEEK_MS);
  const { kind, clock, rated } = wish;
  keepFresh((isNewSocket) => {
    if (!isNewSocket) return;
    request({ type: 'seek', game: { kind }, clock, rated }).catch((error) => {
      if (isRefusal(error, 'offline')) return;
      if (lobby.seek === mine) forgetSeek();
      notifyFailure(error);
    });
  }, seeking.signal);
}

export function unseek() {
  if (lobby.seek) request({ type: 'unseek' }).catch(notifyFailure);
  forgetSeek();
}

function forgetSeek() {
  seeking.abort();
  lobby.seek = null;
}

listen((message) => {
  if (message.type === 'lobby') lobby.latest = message;
  // With a `ref` it answers our own `unseek`, and a newer seek may already stand.
  if (message.type === 'seek_ended' && !('ref' in message)) forgetSeek();
  if (message.type === 'paired') {
    forgetSeek();
    navigate(`/match/${message.match}`);
  }
});
