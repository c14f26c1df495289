// The lobby, and this tab's search for an opponent.

/** @import { InboxItem, Kind, Listed, Lobby, MatchView, Message, TimeControl } from '../protocol.js' */
/** @import { Live } from './feed.js' */
import { t } from '../locales/catalogue.js';
import { isRefusal } from '../net/refusal.js';
import { session } from '../net/session.js';
import { keepFresh, listen, request } from '../net/socket.js';
import { announce, notifyFailure } from '../ui/announce.js';
import { redraw } from '../ui/dom.js';
import { navigate } from '../ui/router.js';
import { perTab } from '../ui/storage.js';
import { followFeed } from './feed.js';
import { inboxCaughtUp, inboxItems, isUrgent, observeInbox, readInbox } from './inbox.js';
import { isPlayingTimed } from './on-screen.js';

/** After this long without an opponent, the bot is offered. */
const SLOW_SEEK_MS = 8000;
/** A page that comes back later than this was not just reloaded. */
const RELOAD_MS = 30_000;

/**
 * The terms that two seekers must share.
 * @typedef {object} Wish
 * @property {Kind} kind
 * @property {TimeControl | null} clock
 * @property {boolean} rated
 * @property {boolean} [duel]
 * @property {number} [difficulty]
 */

export const lobby = {
  /** @returns {Lobby | null} */
  get latest() {
    return [...feeds].find(({ view }) => view)?.view ?? null;
  },
  /** @type {(Wish & { isSlow: boolean }) | null} */
  seek: null,
};

let seeking = new AbortController();
/** @type {Set<Live<Lobby>>} */
const feeds = new Set();
/** How many `unseek`s are unanswered. A pairing may cross with one. */
let unseeking = 0;

/**
 * Keeps `lobby.latest` current until `signal` is aborted.
 * @param {AbortSignal} signal
 */
export function followLobby(signal) {
  const live = followFeed(
    {
      type: 'lobby',
      ask: () => ({ type: 'lobby', changes: true }),
      leave: { type: 'leave_lobby' },
      apply: changedLobby,
    },
    signal,
  );
  feeds.add(live);
  signal.addEventListener('abort', () => feeds.delete(live));
}

/**
 * @param {Wish} a
 * @param {Wish | null} b
 */
export function isSameWish(a, b) {
  return (
    a.kind === b?.kind &&
    a.rated === b.rated &&
    Boolean(a.duel) === Boolean(b.duel) &&
    a.difficulty === b.difficulty &&
    a.clock?.initial_ms === b.clock?.initial_ms &&
    a.clock?.increment_ms === b.clock?.increment_ms
  );
}

/**
 * Looks for an opponent. A seek ends with its socket, so each new socket asks again, unless the
 * inbox shows that the last one was paired as it died.
 * @param {Wish} wish
 * @param {string[]} [heard] After a reload: the inbox's items that were not news before it.
 */
export function seek(wish, heard) {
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
    if (heard && stands() && !wasSent) heed(inboxItems().filter(({ id }) => !heard.includes(id)));
    if (!stands()) return;
    wasSent = true;
    const { kind, clock, rated, duel, difficulty } = wish;
    request({
      type: 'seek',
      game: { kind },
      clock,
      rated,
      duel: duel || undefined,
      difficulty,
    }).catch((error) => {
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
  // Those who wait on other terms are offered, on whatever page.
  followLobby(signal);
  observeInbox((news) => wasSent && heed(news), signal);
}

/** Has a search outlast a reload. */
export function resumeSeek() {
  const kept = JSON.parse(perTab.get('seek') ?? 'null');
  perTab.set('seek', null);
  if (kept && Math.abs(Date.now() - kept.at) < RELOAD_MS) {
    request({ type: 'ping' }).then(
      () => kept.player === session.me?.id && seek(kept.wish, kept.heard),
    );
  }
  addEventListener('pagehide', () => {
    const [wish, heard] = [lobby.seek, inboxItems().map(({ id }) => id)];
    const search = { wish, heard, player: session.me?.id, at: Date.now() };
    perTab.set('seek', wish && JSON.stringify(search));
  });
}

/**
 * Ends the search on news of its match, or of a timed one that is being played in any tab.
 * @param {InboxItem[]} news
 */
function heed(news) {
  // An item does not say how hard its start is.
  const difficulty = lobby.seek?.difficulty;
  const found = news.find(
    ({ kind, game, time_control: clock, rated, duel }) =>
      kind === 'started' &&
      isSameWish({ kind: game.kind, clock, rated, duel, difficulty }, lobby.seek),
  );
  if (found) paired(found.match);
  else if (news.some(isUrgent)) endSeekForTimedMatch();
}

/** @param {string} id */
function paired(id) {
  // It may be a leg, or an invitation on the same terms, and then the seek still stands.
  if (lobby.seek) request({ type: 'unseek' }).catch(() => null);
  forgetSeek();
  if (!isPlayingTimed()) navigate(`/match/${id}`);
}

export function endSeekForTimedMatch() {
  if (!lobby.seek) return;
  unseek();
  announce(t('pairing.stopped'));
}

export function unseek() {
  if (lobby.seek) {
    unseeking++;
    request({ type: 'unseek' })
      .catch(notifyFailure)
      .finally(() => unseeking--);
  }
  forgetSeek();
}

function forgetSeek() {
  seeking.abort();
  lobby.seek = null;
}

/**
 * @param {MatchView[]} old
 * @param {Listed[] | undefined} listed
 * @returns {MatchView[]}
 */
function changedList(old, listed) {
  const changed = listed?.map((entry) => {
    if (typeof entry === 'number') return old[entry];
    return 'was' in entry ? { ...old[entry.was], ...entry } : entry;
  });
  return /** @type {MatchView[] | undefined} */ (changed) ?? old;
}

/**
 * @param {Lobby} old
 * @param {Message} changes
 * @returns {Lobby | null}
 */
function changedLobby(old, changes) {
  if (changes.type !== 'lobby_changes') return null;
  return {
    ...old,
    ...changes,
    open: changedList(old.open, changes.open),
    open_duels: changedList(old.open_duels, changes.open_duels),
    live: changedList(old.live, changes.live),
  };
}

listen((message) => {
  // With a `ref` it answers our own `unseek`, and a newer seek may already stand.
  if (message.type === 'seek_ended' && !('ref' in message)) forgetSeek();
  // Any other is for a leg, which its duel or its tournament leads to.
  if (message.type === 'paired' && (lobby.seek || unseeking > 0)) paired(message.match);
});
