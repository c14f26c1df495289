// Getting the player's attention: a sound, a notice or a notification, or bringing them to a timed
// match. Of a browser's tabs, one does each.

/** @import { InboxItem } from '../../protocol.js' */
import { t } from '../../locales/catalogue.js';
import { session } from '../../net/session.js';
import {
  inboxItems,
  isFromBot,
  isUrgent,
  observeInbox,
  oneForEachMatch,
} from '../../state/inbox.js';
import {
  isInView,
  isOnScreen,
  isPagePinned,
  isPlayingTimed,
  isSoundedByPage,
  mayBeLedAway,
  seemsInViewInSomeTab,
} from '../../state/on-screen.js';
import { wouldClash } from '../../state/running.js';
import { announce } from '../../ui/announce.js';
import { h, redraw } from '../../ui/dom.js';
import { closeStaleNotifications, showNotification } from '../../ui/notifications.js';
import { iconButton, link } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';
import { playSound } from '../../ui/sound.js';
import { awaitTurn, claim } from '../../ui/tabs.js';
import { sentenceOf, termsOf } from './words.js';

/** Someone is waiting for an answer, so the notice stays until it is closed or out of date. */
const NOTICED = ['started', 'challenge', 'rematch'];

/** The id of the item that has a notice. @type {string | null} */
let noticed = null;
/** Timed starts that this tab has already dealt with. @type {string[]} */
let settled = [];

/** @param {InboxItem} item */
const isTimedStart = (item) => item.kind === 'started' && isUrgent(item);
/** @param {InboxItem} item */
const isCurrent = (item) => inboxItems().some(({ id }) => id === item.id);

/**
 * Two tabs may be the two players of one match.
 * @param {'tell' | 'bring'} task
 * @param {InboxItem} item
 */
const claimFor = (task, item) => claim(`${task}.${session.me?.id.slice(-8)}.${item.id}`);

export function startAlerts() {
  observeInbox((news) => {
    tell(news.filter((item) => !isFromBot(item)));
    review();
  });
  document.addEventListener('visibilitychange', review);
  addEventListener('hashchange', () => setTimeout(review));
}

function review() {
  const unseen = inboxItems().filter((item) => !isInView(item));
  closeStaleNotifications((tag) => unseen.some(({ id }) => id === tag));
  bringIn();
  redraw();
}

/** @param {InboxItem[]} news */
async function tell(news) {
  if (news.length === 0) return;
  for (const item of news.filter(isInView)) claimFor('tell', item);
  await awaitTurn(news.every(seemsInViewInSomeTab));
  const untold = news.filter(
    (item) => isCurrent(item) && claimFor('tell', item) && !isInView(item),
  );
  const items = oneForEachMatch(untold);
  const [first] = items;
  if (!first) return;
  const isComing = isTimedStart(first) && !document.hidden && mayBeLedAway();
  if (!isComing && !untold.every(isSoundedByPage)) playSound('wanted');
  if (document.hidden || !document.hasFocus()) items.forEach(notifyOf);
  announce(sentenceOf(first));
  // A timed match has the way back instead.
  if (isTimedStart(first)) return;
  if (NOTICED.includes(first.kind) || first.cause === 'declined') noticed = first.id;
}

/** @param {InboxItem} item */
function notifyOf(item) {
  const options = { body: termsOf(item), tag: item.id };
  showNotification(
    sentenceOf(item),
    options,
    () => wouldClash(item) || navigate(`/match/${item.match}`),
  );
}

/** A hidden tab stays where it is: the server waits longer for a host who has not yet come. */
async function bringIn() {
  const starts = inboxItems().filter(isTimedStart);
  const fresh = starts.filter(({ id }) => !settled.includes(id));
  if (document.hidden || isPagePinned() || fresh.length === 0) return;
  // No other tab is brought to a match that this one shows, or that would compete with it.
  for (const item of fresh) if (isOnScreen(item) || isPlayingTimed()) claimFor('bring', item);
  await awaitTurn();
  if (document.hidden) return;
  settled = starts.map(({ id }) => id);
  const due = fresh.filter((item) => isCurrent(item) && claimFor('bring', item)).at(-1);
  if (due && !isOnScreen(due) && mayBeLedAway() && !wouldClash(due))
    navigate(`/match/${due.match}`);
}

/** There is none during a timed match, which it would tempt the player to leave. */
export function inboxNotice() {
  const item = inboxItems().find((item) => item.id === noticed && !isOnScreen(item));
  if (!item || !mayBeLedAway()) return null;
  const close = () => {
    noticed = null;
  };
  return h(
    'div.notice.offer',
    { key: item.id },
    h('p', null, h('strong', null, sentenceOf(item)), h('small', null, termsOf(item))),
    link(t('inbox.open'), `/match/${item.match}`, { look: 'primary' }),
    iconButton('close', t('ui.close'), close),
  );
}
