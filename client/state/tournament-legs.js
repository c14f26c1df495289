// Takes an entrant to each leg, back to the standings after each duel, and to the podium.

/** @import { Followed } from './matches.js' */
/** @import { Contest } from './tournaments.js' */
import { listen } from '../net/socket.js';
import { current, navigate } from '../ui/router.js';
import { perTab } from '../ui/storage.js';
import { isOnScreen, mayBeLedAway } from './on-screen.js';
import { enteredTournaments, observeTournaments } from './tournaments.js';

/** How long a duel's result stays up. An opponent who is free comes sooner. */
const LINGER_MS = 3000;
const KEPT_LEGS = 4;

/** The latest legs that this tab has shown, which its player is free to leave. @type {string[]} */
let reached = [];

/** @param {string} match */
function leadTo(match) {
  if (!isOnScreen({ match })) {
    if (!mayBeLedAway()) return;
    // Back leads to where the player came from, not through every leg.
    navigate(`/match/${match}`, { replace: reached.some((leg) => isOnScreen({ match: leg })) });
  }
  reached = [match, ...reached].slice(0, KEPT_LEGS);
}

export function startLeading() {
  listen((message) => {
    for (const { you } of enteredTournaments()) {
      if (message.type === 'paired') leadTo(message.match);
      // `paired` is passed over while a stale board still seems to be in play.
      else if (you?.match && !reached.includes(you.match)) leadTo(you.match);
    }
  });
  observeTournaments(({ tournament, status }, before) => {
    const hasEnded = status === 'finished' && before?.status === 'playing';
    const isElsewhere = !current.path.startsWith('/match/') && !current.path.includes(tournament);
    if (hasEnded && before.you?.state === 'active' && isElsewhere && mayBeLedAway()) {
      navigate(`/tournament/${tournament}`);
    }
  });
}

/**
 * Leaves a leg's page once its duel is over, if the duel was played in this tab. One that is opened
 * later is being reviewed.
 * @param {Contest} contest
 * @param {{ followed: Followed, isInUse: () => boolean }} table
 * @param {AbortSignal} signal
 */
export function returnAfterDuel(contest, { followed, isInUse }, signal) {
  let timer = 0;

  function isOver() {
    const { match } = followed;
    const you = contest.view?.you;
    return match?.duel?.result && match.duel.id === perTab.get('duel') && you && !you.match;
  }

  function leave() {
    timer = 0;
    if (!isOver()) return;
    perTab.set('duel', null);
    if (!isInUse()) navigate(`/tournament/${contest.id}`, { replace: true });
  }

  function review() {
    const { match } = followed;
    if (match?.duel && match.you !== null && !match.result) perTab.set('duel', match.duel.id);
    if (isOver()) timer ||= setTimeout(leave, LINGER_MS);
  }

  review();
  followed.observers.add(review);
  observeTournaments(review, signal);
  signal.addEventListener('abort', () => {
    clearTimeout(timer);
    if (isOver()) perTab.set('duel', null);
  });
}
