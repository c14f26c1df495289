// A waiting match: the link to send, or the seat to take.

/** @import { MatchView } from '../protocol.js' */
/** @import { Panel } from './table.js' */
import { KINDS } from '../games/rules.js';
import { reconnect } from '../net/socket.js';
import { addressOf } from '../router.js';
import { isSecondGuest, setSecondGuest } from '../state/identity.js';
import { takeSeat, wasCreatedInThisTab } from '../state/starting.js';
import { store } from '../state/store.js';
import { h } from '../ui/dom.js';
import { button, createCopyField } from '../ui/parts.js';
import { nameOf } from '../ui/players.js';

/** The most that the server will draw. */
const LONGEST_QR = 400;

/** Whether this page's address means "this computer" to whoever opens it. */
function isLoopback() {
  return /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);
}

/**
 * Makes a link to share, with its copy button and QR code.
 * @param {string} label
 */
export function createShare(label) {
  const copyField = createCopyField(label);
  return (/** @type {string} */ path) => {
    const address = addressOf(path);
    return [
      copyField(address),
      h(
        'div.scan',
        null,
        address.length <= LONGEST_QR &&
          h('img', {
            src: `api/qr?text=${encodeURIComponent(address)}`,
            alt: 'The link as a QR code',
            width: 132,
            height: 132,
          }),
        isLoopback()
          ? h(
              'p',
              null,
              h('strong', null, 'This link works only on this computer. '),
              'To reach other devices, restart the server like this and open the address that it prints.',
            )
          : address.length <= LONGEST_QR &&
              h('p', null, 'Or let them scan this code with a phone.'),
      ),
      isLoopback() &&
        h('code.command', null, `lastmove serve --listen 0.0.0.0:${location.port || 7070}`),
    ];
  };
}

/** @param {string} id */
function sitAsSecondGuest(id) {
  // A tab that already is the second guest seats the browser's own player.
  setSecondGuest(!isSecondGuest());
  reconnect();
  return takeSeat(id);
}

/** @param {MatchView} match */
function offer(match) {
  const free = match.seats.indexOf(null);
  const order = match.rated
    ? 'Seats are drawn at random.'
    : `You move ${free ? 'second' : 'first'}.`;
  return h(
    'section.card.invitation',
    { 'aria-label': 'Invitation' },
    h('h2', null, `${nameOf(match, 1 - free)} wants to play`),
    h('p', null, `${KINDS[match.game.kind].explanation} ${order}`),
    match.rated && !store.me?.account
      ? h('a.button.primary', { href: '#/account' }, 'Sign in to play rated')
      : button('Take the seat', () => takeSeat(match.match), { look: 'primary' }),
  );
}

/** @type {Panel} */
export function invitationPanel({ followed: { id } }) {
  const share = createShare('Invitation link');
  return (match) => {
    if (match.status !== 'waiting') return null;
    if (match.you === null) return offer(match);
    const isOtherTab = !match.rated && !wasCreatedInThisTab(id);
    return [
      isOtherTab &&
        h(
          'section.card.invitation',
          { key: 'own', 'aria-label': 'Your own invitation' },
          h('h2', null, 'This is your own invitation'),
          h('p', null, 'To try both sides, this tab can take the other seat.'),
          button('Join as a second guest', () => sitAsSecondGuest(id), { look: 'primary' }),
        ),
      h(
        'section.card.invitation',
        { 'aria-label': 'Invitation' },
        h('h2', null, 'Invite a friend'),
        h(
          'p',
          null,
          'The first to accept this link plays you; anyone after that watches.',
          !match.private && ' The match is also in the lobby while you stay here.',
        ),
        share(`/match/${id}`),
        !isOtherTab &&
          !match.rated &&
          h('a', { href: `#/match/${id}`, target: '_blank' }, 'Try the other seat in a new tab'),
      ),
    ];
  };
}
