// The player's timed matches in play, which being elsewhere can lose. Following them would count as
// being present at them, so they are learnt of from the inbox, and asked about now and then.

/** @import { InboxItem, MatchPage, MatchView } from '../protocol.js' */
import { session } from '../net/session.js';
import { keepFresh, request } from '../net/socket.js';
import { isOpening, isSecret } from './duels.js';
import { AS_A_PLAYER } from './feed.js';
import { inboxItems, isUrgent, observeInbox } from './inbox.js';
import { createRefresher } from './loading.js';
import {
  isOnScreen,
  isOwnTimed,
  isPlayingTimed,
  screenObservers,
  timedOnScreen,
} from './on-screen.js';

/** The inbox does not tell of an ending that the player brought about in another tab. */
const RECHECK_MS = 5000;

/**
 * Until it `isUnderWay`, its clocks have not started, and staying away from it costs nothing.
 * @typedef {{ match: string, isUnderWay: boolean, tournament: string | null }} Timed
 */

/** @type {{ player?: string, matches: Timed[] }} */
let known = { matches: [] };
/** @type {ReturnType<typeof setTimeout> | undefined} */
let recheck;

/** @type {Set<() => void>} */
const observers = new Set();

/**
 * Hears whenever the player's timed matches may have changed.
 * @param {() => void} observer
 */
export function observeRunning(observer) {
  observers.add(observer);
  screenObservers.add(observer);
}

/**
 * @param {Timed[]} matches
 * @param {string} [player]
 */
function know(matches, player = session.me?.id) {
  known = { player, matches };
  for (const observer of observers) observer();
}

const own = () => (known.player === session.me?.id ? known.matches : []);

/** @param {MatchView} view */
const timedOf = (view) => ({
  match: view.match,
  tournament: view.duel?.tournament ?? null,
  isUnderWay: view.duel ? !isSecret(view) : !isOpening(view),
});

const refresh = createRefresher(async () => {
  clearTimeout(recheck);
  recheck = undefined;
  const before = known;
  const player = session.me?.id;
  // A timed match on screen speaks for itself, and its moves should not wait behind this.
  if (isPlayingTimed() && own().every(isOnScreen)) return;
  const page = /** @type {MatchPage | null} */ (
    await request({ type: 'my_matches' }).catch(() => null)
  );
  if (page && known === before) know(page.matches.filter(isOwnTimed).map(timedOf), player);
  recheckLater();
}, AS_A_PLAYER);

function recheckLater() {
  if (own().length > 0) recheck ??= setTimeout(refresh, RECHECK_MS);
}

/**
 * Notes how a match stood as its page was left, which holds even with the link down.
 * @param {MatchView} view
 */
export function noteLeaving(view) {
  const others = own().filter(({ match }) => match !== view.match);
  know(isOwnTimed(view) ? [timedOf(view), ...others] : others);
  recheckLater();
}

/**
 * What the inbox shows of a timed match. `started` lasts until the player's first move.
 * @param {InboxItem} item
 * @returns {Timed}
 */
function timedIn({ match, duel, tournament }) {
  const has = (/** @type {string} */ kind) =>
    inboxItems().some((item) => item.match === match && item.kind === kind);
  const wasUnderWay = own().some((each) => each.match === match && each.isUnderWay);
  return {
    match,
    tournament,
    isUnderWay: wasUnderWay || (has('your_turn') && (duel || !has('started'))),
  };
}

/** One that this tab does not show. One that is under way comes first, and then the player's turn. */
export function runningElsewhere() {
  const due = inboxItems().filter(isUrgent).map(timedIn);
  const others = [...due, ...own()].filter((each) => !isOnScreen(each));
  return others.find(({ isUnderWay }) => isUnderWay) ?? others[0];
}

/**
 * Whether the player is in a timed match that is none of a tournament's.
 * @param {string} tournament
 */
export function isBusyOutside(tournament) {
  const shown = timedOnScreen();
  // Nobody is led away from the one on screen, even before its clocks start.
  if (shown && shown.duel?.tournament !== tournament) return true;
  const unseen = own().filter((each) => !isOnScreen(each));
  return unseen.some((each) => each.isUnderWay && each.tournament !== tournament);
}

export function hasRunningMatch() {
  return isPlayingTimed() || runningElsewhere() !== undefined;
}

/**
 * Whether going to a match that has only just begun would start its clocks against another's.
 * @param {InboxItem} item
 */
export function wouldClash(item) {
  if (!isUrgent(item) || isOnScreen(item) || timedIn(item).isUnderWay) return false;
  return isPlayingTimed() || Boolean(runningElsewhere()?.isUnderWay);
}

/** The matches that were urgent when the inbox last changed. @type {Timed[]} */
let urgent = [];

keepFresh(refresh, AS_A_PLAYER);
observeInbox(() => {
  const [items, before] = [inboxItems(), urgent];
  urgent = items.filter(isUrgent).map(timedIn);
  const byId = new Map([...own(), ...urgent].map((each) => [each.match, each]));
  for (const { match, result } of items) if (result) byId.delete(match);
  const matches = [...byId.values()];
  if (JSON.stringify(matches) !== JSON.stringify(own())) know(matches);
  const unseen = matches.filter((each) => !isOnScreen(each));
  /** @type {(list: Timed[], id: string) => boolean} */
  const isIn = (list, id) => list.some(({ match }) => match === id);
  // A turn that has gone may have taken its match with it, and not every ending leaves an item.
  if (unseen.some(({ match }) => isIn(before, match) && !isIn(urgent, match))) refresh();
  else if (unseen.length > 0) recheckLater();
});
