// The player's timed matches in play, which being elsewhere can lose. Following them would count as
// being present at them, so they are learnt of from the inbox, and asked about now and then.

/** @import { MatchPage, MatchView } from '../protocol.js' */
import { session } from '../net/session.js';
import { keepFresh, request } from '../net/socket.js';
import { FOR_EVER } from './feed.js';
import { inboxItems, isUrgent, observeInbox } from './inbox.js';
import { createRefresher } from './loading.js';
import { isOnScreen, isOwnTimed, isPlayingTimed } from './on-screen.js';

/** The inbox does not tell of an ending that the player brought about in another tab. */
const RECHECK_MS = 5000;

/** @type {{ player?: string, ids: string[] }} */
let known = { ids: [] };
/** @type {ReturnType<typeof setTimeout> | undefined} */
let recheck;

const knownIds = () => (known.player === session.me?.id ? known.ids : []);

const refresh = createRefresher(async () => {
  clearTimeout(recheck);
  recheck = undefined;
  const before = known;
  const player = session.me?.id;
  // A timed match on screen speaks for itself, and its moves should not wait behind this.
  if (isPlayingTimed() && knownIds().every((match) => isOnScreen({ match }))) return;
  const page = /** @type {MatchPage | null} */ (
    await request({ type: 'my_matches' }).catch(() => null)
  );
  if (page && known === before) {
    known = { player, ids: page.matches.filter(isOwnTimed).map(({ match }) => match) };
  }
  recheckLater();
}, FOR_EVER);

function recheckLater() {
  if (knownIds().length > 0) recheck ??= setTimeout(refresh, RECHECK_MS);
}

/**
 * Notes how a match stood as its page was left, which holds even with the link down.
 * @param {MatchView} match
 */
export function noteLeaving(match) {
  const others = knownIds().filter((id) => id !== match.match);
  known = { player: session.me?.id, ids: isOwnTimed(match) ? [match.match, ...others] : others };
  recheckLater();
}

/** The id of one that this tab does not show. One that awaits the player's move comes first. */
export function runningElsewhere() {
  const due = inboxItems().filter(isUrgent);
  return [...due.map(({ match }) => match), ...knownIds()].find((match) => !isOnScreen({ match }));
}

export function hasRunningMatch() {
  return isPlayingTimed() || runningElsewhere() !== undefined;
}

/** The matches that were urgent when the inbox last changed. @type {string[]} */
let urgent = [];

keepFresh(refresh, FOR_EVER);
observeInbox(() => {
  const [items, before] = [inboxItems(), urgent];
  urgent = items.filter(isUrgent).map(({ match }) => match);
  const ended = items.filter(({ result }) => result).map(({ match }) => match);
  const running = [...new Set([...knownIds(), ...urgent])].filter((id) => !ended.includes(id));
  if (String(running) !== String(knownIds())) known = { player: session.me?.id, ids: running };
  const unseen = running.filter((match) => !isOnScreen({ match }));
  // A turn that has gone may have taken its match with it, and not every ending leaves an item.
  if (unseen.some((id) => before.includes(id) && !urgent.includes(id))) refresh();
  else if (unseen.length > 0) recheckLater();
});
