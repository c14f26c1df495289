// A waiting match: the link to send, or the seat to take.

/** @import { MatchView } from '../../protocol.js' */
/** @import { Panel } from './index.js' */
import { GAMES } from '../../games/index.js';
import { isSecondGuest, session, setSecondGuest } from '../../net/session.js';
import { reconnect } from '../../net/socket.js';
import { takeSeat, wasCreatedInThisTab } from '../../state/starting.js';
import { h } from '../../ui/dom.js';
import { button } from '../../ui/parts.js';
import { nameOf } from '../players.js';
import { createShare } from '../share.js';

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
    h('p', null, `${GAMES[match.game.kind].explanation()} ${order}`),
    match.rated && !session.me?.account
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
