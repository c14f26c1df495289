// A waiting match: the link to send, or the seat to take.

/** @import { MatchView } from '../../protocol.js' */
/** @import { Panel } from './index.js' */
import { GAMES } from '../../games/index.js';
import { inTurn, t } from '../../locales/catalogue.js';
import { isSecondGuest, session, setSecondGuest } from '../../net/session.js';
import { reconnect } from '../../net/socket.js';
import { takeSeat, wasCreatedInThisTab } from '../../state/starting.js';
import { h } from '../../ui/dom.js';
import { button } from '../../ui/parts.js';
import { oneAtATime } from '../../ui/taps.js';
import { nameAt } from '../players.js';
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
    ? t('invitation.seats_drawn')
    : free
      ? t('invitation.you_move_second')
      : t('invitation.you_move_first');
  return h(
    'section.card.invitation',
    { 'aria-label': t('invitation.label') },
    h('h2', null, t('invitation.wants_to_play', { name: nameAt(match, 1 - free) })),
    h('p', null, inTurn(GAMES[match.game.kind].explanation(), order)),
    match.rated && !session.me?.account
      ? h('a.button.primary', { href: '#/account' }, t('invitation.sign_in'))
      : button(t('invitation.take_the_seat'), () => takeSeat(match.match), { look: 'primary' }),
  );
}

/** @type {Panel} */
export function invitationPanel({ followed: { id } }) {
  const share = createShare(t('invitation.link'));
  const sitAgain = oneAtATime(() => sitAsSecondGuest(id));
  const otherSeat = () =>
    wasCreatedInThisTab(id)
      ? h('a', { href: `#/match/${id}`, target: '_blank' }, t('invitation.new_tab'))
      : [h('p', null, t('invitation.own_about')), button(t('invitation.second_guest'), sitAgain)];
  return (match) => {
    if (match.status !== 'waiting') return null;
    if (match.you === null) return offer(match);
    return h(
      'section.card.invitation',
      { 'aria-label': t('invitation.label') },
      h('h2', null, t('invitation.title')),
      h('p', null, inTurn(t('invitation.about'), !match.private && t('invitation.in_the_lobby'))),
      share(`/match/${id}`),
      !match.rated && otherSeat(),
    );
  };
}
