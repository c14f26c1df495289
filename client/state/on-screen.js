// The match that this tab's page is about. Its news needs no telling.

/** @import { InboxItem, MatchView } from '../protocol.js' */
/** @import { Followed } from './matches.js' */
import { remembered } from '../ui/storage.js';
import { dismiss, inboxItems, observeInbox } from './inbox.js';
import { shouldSeemAway } from './matches.js';

/** @type {Followed | null} */
let shown = null;
let isPinned = false;

/** Each hears when the match on screen changes or is left. @type {Set<() => void>} */
export const screenObservers = new Set();

function tellObservers() {
  for (const observer of screenObservers) observer();
}

/**
 * Keeps this tab on its page, whatever match begins.
 * @param {AbortSignal} signal Aborted on leaving it.
 */
export function pinPage(signal) {
  isPinned = true;
  signal.addEventListener('abort', () => {
    isPinned = false;
  });
}

export function isPagePinned() {
  return isPinned;
}

/**
 * @param {Followed} followed
 * @param {AbortSignal} signal Aborted on leaving it.
 */
export function putOnScreen(followed, signal) {
  shown = followed;
  signal.addEventListener('abort', () => {
    shown = null;
    // The next page may show another.
    queueMicrotask(tellObservers);
  });
  followed.observers.add(tellObservers);
  function tellOtherTabs() {
    if (!document.hidden && !signal.aborted) remembered.set('in-view', followed.id);
    else if (remembered.get('in-view') === followed.id) remembered.set('in-view', null);
  }
  tellOtherTabs();
  signal.addEventListener('abort', tellOtherTabs);
  document.addEventListener('visibilitychange', tellOtherTabs, { signal });
  followed.observers.add(dismissWhatIsSeen);
  observeInbox(dismissWhatIsSeen, signal);
  document.addEventListener('visibilitychange', dismissWhatIsSeen, { signal });
}

/** The server keeps these even for a follower, whose link may be dead and seem alive. */
function dismissWhatIsSeen() {
  const match = shown?.match;
  if (!match) return;
  for (const item of inboxItems().filter(isInView)) {
    const { kind } = item;
    if (kind === 'started' || kind === 'chat' || (kind === 'ended' && match.result)) dismiss(item);
  }
}

/** @param {{ match: string }} item */
export function isOnScreen({ match }) {
  return match === shown?.id;
}

/** @param {InboxItem} item */
export function isInView(item) {
  return isOnScreen(item) && !document.hidden;
}

/**
 * Only a hint, since the tab that said so may have been closed.
 * @param {InboxItem} item
 */
export function seemsInViewInSomeTab({ match }) {
  return remembered.get('in-view') === match;
}

/**
 * A match's own page sounds its start, its moves and its end, unless it has stepped away.
 * @param {InboxItem} item
 */
export function isSoundedByPage(item) {
  return shown !== null && isOnScreen(item) && item.kind !== 'chat' && !shouldSeemAway(shown);
}

/** @param {MatchView} match */
export function isOwnTimed({ status, you, time_control }) {
  return status === 'playing' && you !== null && time_control !== null;
}

export function timedOnScreen() {
  return shown?.match && isOwnTimed(shown.match) ? shown.match : null;
}

export const isPlayingTimed = () => timedOnScreen() !== null;

/** A match that has yet to arrive may turn out to be a timed one. */
export function mayBeLedAway() {
  if (isPinned) return false;
  return !shown || (Boolean(shown.match || shown.problem) && !isPlayingTimed());
}
