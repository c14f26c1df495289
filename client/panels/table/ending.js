// The result, laid on the felt where the controls were, and the way on: a rematch, a rung or a try.

import { inTurn, t } from '../../locales/catalogue.js';
import { request } from '../../net/socket.js';
import { isBetweenLegs, winnerOf } from '../../state/duels.js';
import { wasHinted } from '../../state/hints.js';
import { inGame, readProgress } from '../../state/progress.js';
import { hasRunningMatch } from '../../state/running.js';
import { enter, randomKey } from '../../state/starting.js';
import { announce, notifyFailure } from '../../ui/announce.js';
import { h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { button, cheer, link } from '../../ui/parts.js';
import { playSound } from '../../ui/sound.js';
import { oneAtATime } from '../../ui/taps.js';
import { climb, isRungRetry, isTopped, ladderLine, nextRung, rushLink } from '../ladder.js';
import { cannotAnswer, nameAt } from '../players.js';
/** @import { MatchView, OwnProgress } from '../../protocol.js' */
/** @import { Panel } from './index.js' */
import { taskOfTry } from '../task-strip.js';
import { opposingBot } from './coach.js';
import { headline, reason } from './status.js';

/** A shorter win over the perfect bot is no feat. */
const FEWEST_MOVES = 3;

/** @param {MatchView} match */
const hasWon = (match) => match.you !== null && winnerOf(match) === match.you;

/** @param {MatchView} match */
const isOnLadder = (match) => Boolean(match.rung) || isRungRetry(match);

/**
 * Whether the reader has beaten the perfect bot unaided.
 * @param {MatchView} match
 */
function isTriumph(match) {
  const isFeat = opposingBot(match) === 'perfect' && match.ply - match.opening >= FEWEST_MOVES;
  return isFeat && hasWon(match) && !match.duel && !wasHinted(match);
}

/**
 * @param {MatchView} match
 * @param {OwnProgress} own As it was after the match.
 */
function climbNote(match, own) {
  const { rung = 0, game } = match;
  if (!hasWon(match)) return null;
  if ((inGame(own, game.kind)?.rung ?? 0) < rung) return t('ladder.not_climbed', { rung });
  return rung === own.ladder.length ? t('ladder.top_climbed') : t('ladder.climbed', { rung });
}

/**
 * @param {MatchView} match
 * @param {NonNullable<MatchView['attempt']>} attempt
 */
function taskControls(match, { assignment }) {
  const task = taskOfTry(match);
  const again = () =>
    enter({ type: 'attempt', assignment, task, key: randomKey() }).catch(notifyFailure);
  const isDone = hasWon(match) || match.you === null;
  return [
    match.you !== null &&
      task >= 0 &&
      button(t('result.try_again'), again, { look: isDone ? undefined : 'primary', icon: 'undo' }),
    link(t('result.to_assignment'), `/assignment/${assignment}`, {
      look: isDone ? 'primary' : undefined,
    }),
  ];
}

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

/**
 * Whether the reader's opponent could accept a rematch. An engine that has left never comes back.
 * @param {MatchView} match
 */
function mayMeetAgain({ you, seats, cause, presence }) {
  const other = you === null ? null : seats[1 - you];
  if (you === null || !other || cause === 'player_gone' || cannotAnswer(other)) return false;
  return !other.engine || presence.seats[1 - you];
}

/** @type {Panel} */
export function endingPanel({ followed, observers }) {
  let wasDeclined = false;
  let isWithdrawing = false;
  let endedHere = false;
  let hasAsked = false;
  /** Read once a rung's match is over. @type {OwnProgress | null} */
  let after = null;

  observers.push(async (match, before) => {
    const isNews = Boolean(before && !before.result);
    if (isNews && isTriumph(match)) playSound('triumph');
    if (hasAsked || !match.result || !isOnLadder(match) || match.you === null) return;
    hasAsked = true;
    after = await readProgress();
    if (isNews && hasWon(match) && match.rung) announce(inTurn(climbNote(match, after)));
  });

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
  function rungControls({ game: { kind }, you }) {
    const label = after ? t('ladder.play', { rung: nextRung(after, kind) }) : t('ladder.play_on');
    const isDone = isTopped(after, kind);
    const look = isDone ? undefined : 'primary';
    return (
      you !== null && [
        isDone && rushLink(kind, true),
        button(label, () => climb(kind), { look, icon: 'bot' }),
      ]
    );
  }

  /** @param {MatchView} match */
  function controls(match) {
    if (match.attempt) return taskControls(match, match.attempt);
    if (isOnLadder(match))
      return [rungControls(match), !isTopped(after, match.game.kind) && wayOn(match)];
    return [rematchControls(match), wayOn(match)];
  }

  /** @param {MatchView} match */
  function rematchControls(match) {
    const { you, rematch, duel } = match;
    if (duel?.next) return link(t('duel.to_last_leg'), `/match/${duel.next}`);
    if (duel?.tournament) return null;
    if (rematch.next) return h('a.button', { href: `#/match/${rematch.next}` }, t('rematch.see'));
    if (you !== null && rematch.offered_by === you) return button(t('rematch.withdraw'), withdraw);
    if (!mayMeetAgain(match)) return null;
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
  function note(match) {
    if (match.attempt) return null;
    if (match.rung) return after && climbNote(match, after);
    if (isRungRetry(match)) return hasWon(match) ? t('ladder.retry_won') : null;
    const { offered_by, next } = match.rematch;
    if (next || match.duel?.next || match.duel?.tournament) return null;
    const mayAgree = mayMeetAgain(match) && offered_by !== match.you;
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
      endedHere && hasWon(match) && (isTriumph(match) ? [cheer(), cheer(), cheer()] : cheer()),
      h(
        'section.ending',
        {
          class: { triumph: isTriumph(match) },
          'data-shows': match.rung !== undefined && match.you !== null ? 'ladder' : null,
          'aria-label': t('result.label'),
          tabindex: -1,
          drawn,
        },
        h(
          'div',
          null,
          isTriumph(match)
            ? [
                h('h2', null, icon('crown'), t('result.triumph')),
                h('p', null, t('result.flawless')),
              ]
            : [h('h2', null, headline(match)), h('p', null, reason(match, followed.wasCutOff))],
          note(match) && h('p.offer', null, note(match)),
        ),
        h('div.row', null, controls(match)),
        match.rung !== undefined && match.you !== null && ladderLine(after, match.game.kind),
      ),
    ];
}
