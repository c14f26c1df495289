// The result, laid on the felt where the controls were, and the way to a rematch.

/** @import { MatchView } from '../../protocol.js' */
/** @import { Panel } from './index.js' */
import { t } from '../../locales/catalogue.js';
import { request } from '../../net/socket.js';
import { isBetweenLegs, winnerOf } from '../../state/duels.js';
import { hasRunningMatch } from '../../state/running.js';
import { announce, notifyFailure } from '../../ui/announce.js';
import { h } from '../../ui/dom.js';
import { button, cheer, link } from '../../ui/parts.js';
import { oneAtATime } from '../../ui/taps.js';
import { nameAt } from '../players.js';
import { headline, reason } from './status.js';

/** @param {MatchView} match */
function wayOn({ game, seats, you, duel }) {
  if (duel?.tournament) {
    return link(t('duel.back_to_tournament'), `/tournament/${duel.tournament}`, {
      look: 'primary',
    });
  }
  const bot = !duel && (seats[0]?.bot ?? seats[1]?.bot);
  return you !== null && link(t('result.new_match'), bot ? `/play/${game.kind}?bot=${bot}` : '/');
}

/** @type {Panel} */
export function endingPanel({ followed, observers }) {
  let wasDeclined = false;
  let isWithdrawing = false;
  let endedHere = false;

  observers.push((match, before) => {
    if (!before) return;
    endedHere ||= !before.result;
    const { offered_by, next } = match.rematch;
    if (offered_by === before.rematch.offered_by || next) return;
    wasDeclined = offered_by === null && before.rematch.offered_by === match.you && !isWithdrawing;
    isWithdrawing = false;
    if (wasDeclined) announce(t('rematch.declined'));
  });

  /** @param {'rematch' | 'decline_rematch'} type */
  const sender = (type) =>
    oneAtATime(() => request({ type, match: followed.id }).catch(notifyFailure));
  const [agree, decline] = [sender('rematch'), sender('decline_rematch')];

  function withdraw() {
    isWithdrawing = true;
    return decline();
  }

  /** @param {MatchView} match */
  function rematchControls({ you, seats, rematch, cause, duel }) {
    if (duel?.next) return link(t('duel.to_last_leg'), `/match/${duel.next}`);
    if (duel?.tournament) return null;
    if (rematch.next) return h('a.button', { href: `#/match/${rematch.next}` }, t('rematch.see'));
    if (you === null || seats.includes(null) || cause === 'player_gone') return null;
    if (rematch.offered_by === you) return button(t('rematch.withdraw'), withdraw);
    const isAnswer = rematch.offered_by !== null;
    return [
      !hasRunningMatch() &&
        button(isAnswer ? t('rematch.accept') : t('rematch.offer'), agree, {
          look: 'primary',
          icon: 'rematch',
        }),
      isAnswer && button(t('rematch.decline'), decline),
    ];
  }

  /** @param {MatchView} match */
  function rematchNote(match) {
    const { offered_by, next } = match.rematch;
    if (next || match.duel?.next || match.duel?.tournament) return null;
    const mayAgree = match.you !== null && offered_by !== match.you && !match.seats.includes(null);
    if (mayAgree && hasRunningMatch()) return t('running.finish_first');
    if (offered_by === null) return wasDeclined ? t('rematch.declined') : null;
    if (offered_by === match.you)
      return match.duel ? t('duel.rematch_offered') : t('rematch.offered');
    const name = nameAt(match, offered_by);
    return match.duel ? t('duel.rematch_offered_by', { name }) : t('rematch.offered_by', { name });
  }

  /**
   * The board's buttons have just gone, and the focus may have gone with them.
   * @param {HTMLElement} element
   * @param {boolean} isNew
   */
  function drawn(element, isNew) {
    if (!isNew || !endedHere) return;
    if (document.activeElement === document.body) element.focus({ preventScroll: true });
    if (followed.match?.you !== null) element.scrollIntoView({ block: 'nearest' });
  }

  return (match) =>
    match.result &&
    !isBetweenLegs(match) && [
      endedHere && match.you !== null && winnerOf(match) === match.you && cheer(),
      h(
        'section.ending',
        { 'aria-label': t('result.label'), tabindex: -1, drawn },
        h(
          'div',
          null,
          h('h2', null, headline(match)),
          h('p', null, reason(match)),
          rematchNote(match) && h('p.offer', null, rematchNote(match)),
        ),
        h('div.row', null, rematchControls(match), wayOn(match)),
      ),
    ];
}
