// The lobby, and this tab's search for an opponent.

/** @import { InboxItem, Kind, Lobby, TimeControl } from '../protocol.js' */
import { t } from '../locales/catalogue.js';
import { isRefusal } from '../net/refusal.js';
import { keepFresh, listen, request, tell } from '../net/socket.js';
import { announce, notifyFailure } from '../ui/announce.js';
import { redraw } from '../ui/dom.js';
import { navigate } from '../ui/router.js';
import { inboxCaughtUp, isUrgent, observeInbox, readInbox } from './inbox.js';
import { isPlayingTimed } from './on-screen.js';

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
 * @param {Wish} a
 * @param {Wish | null} b
 */
export function isSameWish(a, b) {
  return (
    a.kind === b?.kind &&
    a.rated === b.rated &&
    a.clock?.initial_ms === b.clock?.initial_ms &&
    a.clock?.increment_ms === b.clock?.increment_ms
  );
}

/**
 * Looks for an opponent. A seek ends with its socket, so each new socket asks again, unless the
 * inbox shows that the last one was paired as it died.
 * @param {Wish} wish
 */
export function seek(wish) {
  forgetSeek();
  seeking = new AbortController();
  const { signal } = seeking;
  const mine = { ...wish, isSlow: false };
  lobby.seek = mine;
  let sockets = 0;
  let wasSent = false;

  async function ask() {
    const socket = ++sockets;
    const stands = () => !signal.aborted && socket === sockets;
    mine.isSlow = false;
    await inboxCaughtUp();
    if (!stands()) return;
    wasSent = true;
    const { kind, clock, rated } = wish;
    request({ type: 'seek', game: { kind }, clock, rated }).catch((error) => {
      if (isRefusal(error, 'offline')) return;
      if (stands()) forgetSeek();
      notifyFailure(error);
    });
    await new Promise((resolve) => setTimeout(resolve, SLOW_SEEK_MS));
    // Silence may be a dead link, so only the server can say that nobody has come.
    if (stands()) await readInbox();
    if (stands()) mine.isSlow = true;
    redraw();
  }

  keepFresh((isNewSocket) => isNewSocket && ask(), signal);
  observeInbox((news) => wasSent && heed(news), signal);
}

/**
 * Ends the search on news of its match, or of a timed one that is being played in any tab.
 * @param {InboxItem[]} news
 */
function heed(news) {
  const found = news.find(
    ({ kind, game, time_control: clock, rated }) =>
      kind === 'started' && isSameWish({ kind: game.kind, clock, rated }, lobby.seek),
  );
  if (found) {
    // It may be an invitation on the same terms, and then the seek still stands.
    request({ type: 'unseek' }).catch(() => null);
    paired(found.match);
  } else if (news.some(isUrgent)) endSeekForTimedMatch();
}

/** @param {string} id */
function paired(id) {
  forgetSeek();
  if (!isPlayingTimed()) navigate(`/match/${id}`);
}

export function endSeekForTimedMatch() {
  if (!lobby.seek) return;
  unseek();
  announce(t('pairing.stopped'));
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
  if (message.type === 'paired') paired(message.match);
});
