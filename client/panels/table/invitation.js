// A waiting match: the link to send, or the seat to take.

/** @import { MatchView } from '../../protocol.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { Panel } from './index.js' */
import { GAMES, rulesOf } from '../../games/index.js';
import { inTurn, t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { isRefusal } from '../../net/refusal.js';
import { isSecondGuest, session, setSecondGuest } from '../../net/session.js';
import { accountPath } from '../../net/signed-out.js';
import { reconnect, request } from '../../net/socket.js';
import { hasRunningMatch } from '../../state/running.js';
import { takeSeat, wasCreatedInThisTab } from '../../state/starting.js';
import { notifyFailure } from '../../ui/announce.js';
import { h } from '../../ui/dom.js';
import { button, link } from '../../ui/parts.js';
import { oneAtATime } from '../../ui/taps.js';
import { nameAt, nameInText, startAndTerms, terms } from '../players.js';
import { createShare } from '../share.js';

/** @param {string} id */
function sitAsSecondGuest(id) {
  // A tab that already is the second guest seats the browser's own player.
  setSecondGuest(!isSecondGuest());
  reconnect();
  return takeSeat(id);
}

/** @param {string} id */
function decline(id) {
  return request({ type: 'decline', match: id }).catch(
    (error) => isRefusal(error, 'match_over') || notifyFailure(error),
  );
}

/**
 * @param {string} title
 * @param {...Child} content A string is a paragraph.
 */
function invitationCard(title, ...content) {
  return h(
    'section.card.invitation',
    { 'aria-label': t('invitation.label') },
    h('h2', null, title),
    content.map((each) => (typeof each === 'string' ? h('p', null, each) : each)),
  );
}

/**
 * What one should know before sitting down.
 * @param {MatchView} match
 */
function conditions(match) {
  const { game, seats, rated, time_control, opening, duel } = match;
  const order = seats[opening % 2]
    ? t('invitation.you_move_second')
    : t('invitation.you_move_first');
  const name = GAMES[game.kind].name();
  const seating = rated ? t('invitation.seats_drawn') : order;
  return [
    h(
      'p.terms',
      null,
      duel
        ? facts(startAndTerms(match), name)
        : facts(terms(time_control, rated), name, rulesOf(game).describeStart()),
    ),
    h(
      'p',
      null,
      inTurn(
        GAMES[game.kind].explanation(),
        duel ? t('duel.format') : seating,
        rated && !time_control && t('invitation.days_a_move'),
      ),
    ),
  ];
}

/**
 * A waiting match, to anyone but its host.
 * @param {MatchView} match
 * @param {() => unknown} turnDown
 */
function offer(match, turnDown) {
  const { challenged } = match;
  const name = nameAt(match, match.seats[0] ? 0 : 1);
  const sit = (/** @type {string} */ label) =>
    hasRunningMatch()
      ? h('p.problem', null, t('running.finish_first'))
      : button(label, () => takeSeat(match.match), { look: 'primary' });
  const here = `/match/${match.match}`;
  if (!challenged) {
    return invitationCard(
      t('invitation.wants_to_play', { name }),
      conditions(match),
      match.rated && !session.me?.account
        ? link(t('invitation.sign_in'), accountPath(here), { look: 'primary' })
        : sit(t('invitation.take_the_seat')),
    );
  }
  if (challenged.id === session.me?.id) {
    return invitationCard(
      t('invitation.challenges_you', { name }),
      conditions(match),
      h(
        'div.either-or',
        null,
        sit(t('invitation.accept')),
        button(t('invitation.decline'), turnDown),
      ),
    );
  }
  return invitationCard(
    t('invitation.waiting_for', { name: nameInText(challenged) }),
    t('invitation.seat_is_kept'),
    challenged.account &&
      !session.me?.account &&
      link(t('account.sign_in.title'), accountPath(here)),
  );
}

/** @type {Panel} */
export function invitationPanel({ followed: { id } }) {
  const share = createShare(t('invitation.link'));
  const sitAgain = oneAtATime(() => sitAsSecondGuest(id));
  const turnDown = oneAtATime(() => decline(id));
  const otherSeat = () =>
    wasCreatedInThisTab(id)
      ? h('a', { href: `#/match/${id}`, target: '_blank' }, t('invitation.new_tab'))
      : [h('p', null, t('invitation.own_about')), button(t('invitation.second_guest'), sitAgain)];
  return (match) => {
    if (match.status !== 'waiting') return null;
    if (match.you === null) return offer(match, turnDown);
    if (match.challenged) {
      const name = nameInText(match.challenged);
      return invitationCard(t('invitation.waiting_for', { name }), t('invitation.challenge_sent'));
    }
    return invitationCard(
      t('invitation.title'),
      inTurn(t('invitation.about'), !match.private && t('invitation.in_the_lobby')),
      share(`/match/${id}`),
      match.duel && t('duel.format'),
      !match.rated && otherSeat(),
    );
  };
}
