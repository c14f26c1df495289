// The tournaments that this tab follows: those on screen, and those that the player is in, since
// only a follower is paired.

/** @import { Standing, TournamentView } from '../protocol.js' */
/** @import { MessageOf } from '../net/socket.js' */
/** @import { Live } from './feed.js' */
import { api } from '../net/api.js';
import { isRefusal } from '../net/refusal.js';
import { session } from '../net/session.js';
import { keepFresh, listen, onLinkLost, request, tell } from '../net/socket.js';

import { recall, remember, remembered } from '../ui/storage.js';
import { FOR_EVER, followFeed } from './feed.js';
import { isBusyOutside, observeRunning } from './running.js';

/** Standings are sent several times a second, so a room of phones asks for few. */
const FEW_STANDINGS = 10;
const MOST_STANDINGS = 100;
const KEPT_ENTRIES = 8;

/**
 * @typedef {object} Contest
 * @property {string} id
 * @property {TournamentView | null} view Null until it arrives. Replaced on each change.
 * @property {string | null} problem Why it cannot be shown.
 * @property {number} readAt When its times were read, by `performance.now()`.
 * @property {number | null} lostAt When the link was lost, until it has been read again.
 * @property {{ won: boolean, points: number } | null} lastDuel The player's, if it was seen to end.
 * @property {number} top How many standings are wanted.
 * @property {{ top: number, live: Live<TournamentView>, off: AbortController } | null} asked
 * @property {Set<AbortSignal>} pages Those that show it.
 */

/** @typedef {(view: TournamentView, before: TournamentView | null) => void} Observer */

/** @type {Map<string, Contest>} */
const contests = new Map();
/** @type {Set<Observer>} */
const observers = new Set();

/** @param {string} id */
const entryOf = (id) => `${session.me?.id}/${id}`;

/**
 * The player's standing, while they are in a tournament that has yet to finish.
 * @param {TournamentView | null} view
 * @returns {Standing | null}
 */
export function placeIn(view) {
  if (!view?.you || view.status === 'finished') return null;
  return view.you.state === 'left' || view.you.state === 'removed' ? null : view.you;
}

export function enteredTournaments() {
  return [...contests.values()].flatMap(({ view }) => (view && placeIn(view) ? [view] : []));
}

/**
 * Follows a tournament until `signal` is aborted, and for as long as the player is in it.
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function followTournament(id, signal) {
  const contest = contestOf(id);
  contest.pages.add(signal);
  signal.addEventListener('abort', () => {
    contest.pages.delete(signal);
    // The next page may show it too.
    queueMicrotask(() => sync(contest));
  });
  queueMicrotask(() => sync(contest));
  return contest;
}

/**
 * The id that a code stands for. It is asked on the socket, where wrong guesses count against the
 * player before they count against the address that a whole class shares.
 * @param {string} code
 */
export async function findTournament(code) {
  /** @type {MessageOf<'tournament'>} */
  const { tournament } = await request({ type: 'follow', tournament: code });
  return tournament;
}

/**
 * Reads what the socket does not bring of a tournament.
 * @template T
 * @param {Contest} contest
 * @param {string} rest What follows its id in the route.
 * @returns {Promise<T>}
 */
export function readTournament({ id, view }, rest) {
  return api(`tournaments/${id}${rest}`, undefined, { asPlayer: !view || view.for_class });
}

/**
 * Has this browser go on following the entries that an account has been handed.
 * @param {string} account
 * @param {string[]} ids
 */
export function noteEntries(account, ids) {
  for (const id of ids) remember('entered', `${account}/${id}`, KEPT_ENTRIES);
}

/** @param {Contest} contest */
export function widenStandings(contest) {
  contest.top = MOST_STANDINGS;
  sync(contest);
}

/**
 * Hears of each change to any followed tournament.
 * @param {Observer} observer
 * @param {AbortSignal} [signal]
 */
export function observeTournaments(observer, signal) {
  observers.add(observer);
  signal?.addEventListener('abort', () => observers.delete(observer));
}

/** @param {string} id */
function contestOf(id) {
  const contest = contests.get(id) ?? {
    id,
    view: null,
    problem: null,
    readAt: 0,
    lostAt: null,
    lastDuel: null,
    top: FEW_STANDINGS,
    asked: null,
    pages: new Set(),
  };
  contests.set(id, contest);
  return contest;
}

/**
 * Has the socket follow what is wanted. A phone freezes a hidden page, which must not be paired, and
 * nor must a player whose clock is running in another match.
 * @param {Contest} contest
 */
function sync(contest) {
  const { id, asked, top, view } = contest;
  if (contests.get(id) !== contest) return;
  const isEntered = view ? placeIn(view) : recall('entered').includes(entryOf(id));
  const isWanted = contest.pages.size > 0 || isEntered;
  if (!isWanted) contests.delete(id);
  const isBusy = contest.pages.size === 0 && isBusyOutside(id);
  if (!isWanted || isBusy || (document.hidden && matchMedia('(pointer: coarse)').matches)) {
    asked?.off.abort();
    contest.asked = null;
  } else if (!asked) follow(contest);
  // Asking again would put someone who is away back into play.
  else if (asked.top !== top && view?.you?.state !== 'away') {
    asked.top = top;
    asked.live.refresh();
  }
}

/** @param {Contest} contest */
function follow(contest) {
  const { id, top } = contest;
  const off = new AbortController();
  /** @type {Live<TournamentView>} */
  const live = followFeed(
    {
      type: 'tournament',
      key: ['tournament', id],
      ask: () => ({ type: 'follow', tournament: id, top: contest.top, changes: true }),
      leave: { type: 'unfollow', tournament: id },
      onRefusal(error) {
        contest.problem = live.problem;
        if (!isRefusal(error, 'no_such_tournament')) return;
        contest.view = null;
        setEntered(id, false);
      },
    },
    off.signal,
  );
  live.observers.add((view) => receive(contest, view));
  contest.asked = { top, live, off };
}

/**
 * @param {string} id
 * @param {boolean} isEntered
 */
function setEntered(id, isEntered) {
  const [entries, entry] = [recall('entered'), entryOf(id)];
  if (entries.includes(entry) === isEntered) return;
  if (isEntered) remember('entered', entry, KEPT_ENTRIES);
  else remembered.set('entered', entries.filter((other) => other !== entry).join(' '));
}

/**
 * @param {Standing | undefined} now
 * @param {Standing | undefined} before
 * @param {Contest['lastDuel']} known
 */
function lastDuelOf(now, before, known) {
  if (!now || now.player.id !== before?.player.id) return null;
  const duels = now.won + now.lost - before.won - before.lost;
  if (duels === 0) return known;
  return duels === 1 ? { won: now.won > before.won, points: now.points - before.points } : null;
}

/**
 * @param {Contest} contest
 * @param {TournamentView} view
 */
function receive(contest, view) {
  const before = contest.view;
  contest.view = view;
  contest.readAt = performance.now();
  contest.problem = contest.lostAt = null;
  contest.lastDuel = lastDuelOf(view.you, before?.you, contest.lastDuel);
  setEntered(contest.id, placeIn(view) !== null);
  for (const observer of observers) observer(view, before);
  sync(contest);
}

observeRunning(() => contests.forEach(sync));

listen((message) => {
  // Hosting one or looking up its code follows it too, though no page may come to show it.
  if (message.type === 'tournament' && 'ref' in message && !contests.has(message.tournament)) {
    tell({ type: 'unfollow', tournament: message.tournament });
  }
});

keepFresh(() => {
  // Tabs that lie forgotten in the background are not taken to legs.
  for (const entry of document.hidden ? [] : recall('entered')) {
    const [player, id] = entry.split('/');
    if (id && player === session.me?.id) contestOf(id);
  }
  contests.forEach(sync);
}, FOR_EVER);

document.addEventListener('visibilitychange', () => document.hidden && contests.forEach(sync));
onLinkLost((since) => {
  for (const contest of contests.values()) contest.lostAt ??= since;
});
