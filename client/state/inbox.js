// Where the player is wanted, kept current on every page.

/** @import { InboxItem, InboxPage, ItemKind } from '../protocol.js' */
/** @import { Live } from './feed.js' */
import { session } from '../net/session.js';
import { request } from '../net/socket.js';
import { redraw } from '../ui/dom.js';
import { AS_A_PLAYER, FOR_EVER, followFeed } from './feed.js';
import { createRefresher, persist } from './loading.js';
import { dismissTurn, turnObservers, withTurns } from './turns.js';

const MOST_PAGES = 20;
const MOST_REMEMBERED = 5000;
/** The kinds that this page knows, the most pressing first. @type {ItemKind[]} */
const KINDS = ['challenge', 'rematch', 'started', 'your_turn', 'ended', 'chat'];

/** @param {string} [player] */
const emptyInbox = (player) => ({
  player,
  /** Only the first is pushed. @type {InboxPage[]} */
  pages: [],
  wantedPages: 1,
  /** Ids that are hidden while the server is told. @type {Set<string>} */
  dismissing: new Set(),
  /** Ids that are news no longer. @type {Set<string>} */
  heard: new Set(),
});

let inbox = emptyInbox();
const events = new EventTarget();
/** @type {Live<InboxPage>} */
const feed = followFeed(
  { type: 'inbox', ask: () => ({ type: 'inbox', changes: true }) },
  AS_A_PLAYER,
);

/** @type {(item: InboxItem) => boolean} */
let isKnown = () => false;

/** @param {typeof isKnown} test Whether the page has an item's game, which this layer cannot see. */
export function admitItems(test) {
  isKnown = test;
}

/** Nothing of one player's is ever shown to the next. */
function own() {
  if (inbox.player !== session.me?.id) inbox = emptyInbox(session.me?.id);
  return inbox;
}

/** Every item that this page can put into words. */
export function inboxItems() {
  const { pages, dismissing } = own();
  return withTurns(pages.flatMap(({ items }) => items)).filter(
    (item) => KINDS.includes(item.kind) && isKnown(item) && !dismissing.has(item.id),
  );
}

/**
 * Each match's most pressing item. People come before bots, and then what cannot wait.
 * @param {InboxItem[]} items
 */
export function oneForEachMatch(items) {
  /** @param {InboxItem} item */
  const rank = (item) => (isUrgent(item) ? -1 : KINDS.indexOf(item.kind));
  const sorted = [...items].sort(
    (a, b) => Number(isFromBot(a)) - Number(isFromBot(b)) || rank(a) - rank(b) || b.at - a.at,
  );
  const listed = new Set();
  return sorted.filter(({ match }) => !listed.has(match) && listed.add(match));
}

/** @param {InboxItem} item */
export function isFromBot({ opponent }) {
  return Boolean(opponent?.bot);
}

/**
 * Whether it tells of a timed match in play.
 * @param {InboxItem} item
 */
export function isUrgent({ kind, time_control }) {
  return time_control !== null && (kind === 'started' || kind === 'your_turn');
}

export function hasMoreItems() {
  const { pages } = own();
  return Boolean(pages.at(-1)?.next) && pages.length < MOST_PAGES;
}

export function readMoreItems() {
  own().wantedPages = own().pages.length + 1;
  readLaterPages();
}

/**
 * Calls `observer` after each change, with the items that are news. What a player's inbox holds
 * when it is first read is not.
 * @param {(news: InboxItem[]) => void} observer
 * @param {AbortSignal} [signal]
 */
export function observeInbox(observer, signal) {
  events.addEventListener(
    'change',
    (event) => observer(/** @type {CustomEvent} */ (event).detail),
    {
      signal,
    },
  );
}

/** @param {boolean} mayBeNews */
function changed(mayBeNews) {
  const [items, { heard }] = [inboxItems(), own()];
  const news = mayBeNews ? items.filter(({ id }) => !heard.has(id)) : [];
  if (heard.size > MOST_REMEMBERED) heard.clear();
  for (const { id } of items) heard.add(id);
  events.dispatchEvent(new CustomEvent('change', { detail: news }));
  redraw();
}

feed.observers.add((first) => {
  const { pages } = own();
  inbox.pages = first.next ? [first, ...pages.slice(1)] : [first];
  if (first.next && inbox.wantedPages > 1) readLaterPages();
  changed(pages.length > 0);
});

turnObservers.add(() => changed(own().pages.length > 0));

const readLaterPages = createRefresher(async () => {
  const mine = own();
  /** @type {InboxPage[]} */
  const later = [];
  let cursor = mine.pages[0]?.next;
  while (cursor && later.length + 1 < mine.wantedPages) {
    const page = /** @type {InboxPage} */ (await request({ type: 'inbox', cursor }));
    later.push(page);
    cursor = page.next;
  }
  mine.pages = [...mine.pages.slice(0, 1), ...later];
  changed(false);
}, FOR_EVER);

/** Asks for the inbox. Its answer also shows that the link is alive, and nothing was missed. */
export const readInbox = feed.refresh;

/** Settles once the inbox holds whatever was missed before the present socket. */
export const inboxCaughtUp = () => feed.caughtUp;

/** @param {InboxItem} item */
export async function dismiss({ id }) {
  const { dismissing } = own();
  dismissing.add(id);
  redraw();
  await persist(() => request({ type: 'dismiss', id }), FOR_EVER).catch(() => null);
  dismissTurn(id);
  for (const page of own().pages.slice(1)) page.items = page.items.filter((item) => item.id !== id);
  dismissing.delete(id);
  redraw();
}
