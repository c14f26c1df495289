// The bell in the header, and the list behind it.

/** @import { InboxItem } from '../../protocol.js' */
/** @import { MessageOf } from '../../net/socket.js' */
/** @import { Child } from '../../ui/dom.js' */
import { inTurn, t } from '../../locales/catalogue.js';
import { request } from '../../net/socket.js';
import {
  dismiss,
  hasMoreItems,
  inboxItems,
  isFromBot,
  oneForEachMatch,
  readMoreItems,
} from '../../state/inbox.js';
import { isInView } from '../../state/on-screen.js';
import { hasRunningMatch, wouldClash } from '../../state/running.js';
import { enter } from '../../state/starting.js';
import { messageOf } from '../../ui/announce.js';
import { closeDialog, closeOnLink, openDialog } from '../../ui/dialog.js';
import { h } from '../../ui/dom.js';
import { checkbox } from '../../ui/forms.js';
import { icon } from '../../ui/icons.js';
import { hasNotifications, notificationsAreOn, setNotifications } from '../../ui/notifications.js';
import { button, empty, iconButton } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';
import { oneAtATime } from '../../ui/taps.js';
import { playerMarks } from '../players.js';
import { sentenceOf, termsOf } from './words.js';

const MOST_ON_BADGE = 99;

const listed = () => oneForEachMatch(inboxItems().filter((item) => !isInView(item)));

/** @param {InboxItem} item */
const isOffer = ({ kind }) => kind === 'challenge' || kind === 'rematch';

/** How many matches want the player. A bot can wait. */
export function wantedCount() {
  return listed().filter((item) => !isFromBot(item)).length;
}

export function bell() {
  const count = wantedCount();
  return h(
    'button.button.quiet.square.bell',
    {
      type: 'button',
      'aria-label': t('inbox.bell', { count }),
      'aria-haspopup': 'dialog',
      onclick: openInbox,
    },
    icon('bell'),
    count > 0 &&
      h('span.badge', { key: count }, count > MOST_ON_BADGE ? `${MOST_ON_BADGE}+` : count),
  );
}

/**
 * An item as a link to its match.
 * @param {InboxItem} item
 * @param {Child} [more] What else the match has to tell.
 */
export function itemLink(item, more) {
  const { match, opponent } = item;
  return h(
    'a.item',
    { href: wouldClash(item) ? null : `#/match/${match}` },
    h('strong', null, sentenceOf(item)),
    more,
    h('small', null, termsOf(item), ' ', opponent && playerMarks(opponent)),
  );
}

/** @param {InboxItem} item */
async function accept({ kind, match }) {
  if (kind === 'challenge') return enter({ type: 'join', match });
  const { next } = /** @type {MessageOf<'rematch'>} */ (await request({ type: 'rematch', match }));
  // If the offer was withdrawn just now, this has made one, which the old match shows.
  closeDialog();
  return navigate(`/match/${next ?? match}`);
}

/** @param {InboxItem} item */
function decline({ kind, match }) {
  return request({ type: kind === 'challenge' ? 'decline' : 'decline_rematch', match });
}

function openInbox() {
  /** A notice would be behind the dialog. @type {string | null} */
  let problem = null;
  const attempt = oneAtATime(async (/** @type {() => Promise<unknown>} */ act) => {
    problem = null;
    await act().catch((error) => {
      problem = messageOf(error);
    });
  });

  let isAsking = false;
  /** @param {boolean} isOn */
  async function switchNotifications(isOn) {
    isAsking = isOn;
    problem = await setNotifications(isOn).then(() => null, messageOf);
    isAsking = false;
  }

  /** @param {InboxItem} item */
  function row(item) {
    const all = inboxItems().filter(({ match }) => match === item.match);
    const others = all.filter(({ kind }) => kind !== item.kind && kind !== 'started');

    return h(
      'li',
      { key: item.match },
      itemLink(
        item,
        others.map((other) =>
          h(
            'span',
            null,
            other.kind === 'your_turn' ? t('inbox.your_turn_too') : sentenceOf(other),
          ),
        ),
      ),
      isOffer(item)
        ? h(
            'div.row',
            null,
            !hasRunningMatch() &&
              button(t('inbox.accept'), () => attempt(() => answer(accept)), { look: 'primary' }),
            button(t('inbox.decline'), () => attempt(() => answer(decline))),
          )
        : iconButton('close', t('inbox.dismiss'), () => all.forEach(dismiss)),
    );

    /** @param {(item: InboxItem) => Promise<unknown>} send */
    async function answer(send) {
      await send(item);
      others.forEach(dismiss);
    }
  }

  /**
   * A row that goes takes the focus with it.
   * @param {HTMLElement} element
   */
  function drawn(element) {
    if (document.activeElement === document.body) element.focus({ preventScroll: true });
  }

  openDialog(t('inbox.title'), () => {
    const items = listed();
    return h(
      'div.inbox',
      { tabindex: -1, onclick: closeOnLink, drawn },
      problem && h('p.problem', { role: 'alert' }, problem),
      items.some((item) => isOffer(item) || wouldClash(item)) &&
        hasRunningMatch() &&
        h('p.hint', null, inTurn(t('running.finish_first'), t('running.absence'))),
      items.length > 0 ? h('ul', null, items.map(row)) : !hasMoreItems() && empty(t('inbox.empty')),
      hasMoreItems() && button(t('inbox.more'), readMoreItems, { class: 'older' }),
      hasNotifications() &&
        checkbox(t('notifications.switch'), isAsking || notificationsAreOn(), switchNotifications),
    );
  });
}
