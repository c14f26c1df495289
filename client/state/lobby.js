// The lobby, and this tab's search for an opponent.

/** @import { Wish } from './store.js' */
import { isRefusal } from '../net/refusal.js';
import { keepFresh, listen, request, tell } from '../net/socket.js';
import { navigate } from '../router.js';
import { notifyFailure } from '../ui/announce.js';
import { redraw } from '../ui/dom.js';
import { store } from './store.js';

/** After this long without an opponent, the bot is offered. */
const SLOW_SEEK_MS = 8000;

let seeking = new AbortController();

/**
 * Keeps `store.lobby` current until `signal` is aborted.
 * @param {AbortSignal} signal
 */
export function followLobby(signal) {
  keepFresh(() => tell({ type: 'lobby' }), signal);
  signal.addEventListener('abort', () => {
    store.lobby = null;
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
  store.seek = mine;
  setTimeout(() => {
    mine.isSlow = true;
    redraw();
  }, SLOW_SEEK_MS);
  const { kind, clock, rated } = wish;
  keepFresh((isNewSocket) => {
    if (!isNewSocket) return;
    request({ type: 'seek', game: { kind }, clock, rated }).catch((error) => {
      if (isRefusal(error, 'offline')) return;
      if (store.seek === mine) forgetSeek();
      notifyFailure(error);
    });
  }, seeking.signal);
}

export function unseek() {
  if (store.seek) request({ type: 'unseek' }).catch(notifyFailure);
  forgetSeek();
}

function forgetSeek() {
  seeking.abort();
  store.seek = null;
}

listen((message) => {
  if (message.type === 'lobby') store.lobby = message;
  // With a `ref` it answers our own `unseek`, and a newer seek may already stand.
  if (message.type === 'seek_ended' && !('ref' in message)) forgetSeek();
  if (message.type === 'paired') {
    forgetSeek();
    navigate(`/match/${message.match}`);
  }
});
