// Which of this browser's matches belong to a released class link, so that another try stays on its wall.

/** @import { MatchView } from '../protocol.js' */
/** @import { Setup } from './starting.js' */
import { notifyFailure } from '../ui/announce.js';
import { recall, remember } from '../ui/storage.js';
import { enter, randomKey, startMatch } from './starting.js';

const KEPT_MATCHES = 30;

/**
 * Goes to a match that is on a class's wall. The server does not say which class a match is in, so
 * that is remembered here.
 * @param {Setup & { group: string, key: string }} setup
 */
export async function attend(setup) {
  const id = await enter({ type: 'create', ...setup, private: true });
  remember('class-matches', `${id}/${setup.group}`, KEPT_MATCHES);
}

/** @param {string | null} match */
function groupOf(match) {
  return recall('class-matches')
    .map((entry) => entry.split('/'))
    .find(([id]) => id === match)?.[1];
}

/**
 * The server keeps a rematch in its class, so the page has to as well.
 * @param {MatchView} match
 */
export function noteRematch({ match, previous }) {
  const group = groupOf(previous);
  if (group) remember('class-matches', `${match}/${group}`, KEPT_MATCHES);
}

/**
 * Starts another try at a finished match. A pupil's stays on the teacher's wall.
 * @param {MatchView} match
 * @param {Setup} setup
 */
export function retry(match, setup) {
  const group = groupOf(match.match);
  if (!group) return startMatch({ ...setup, private: match.private });
  return attend({ ...setup, group, key: randomKey() }).catch(notifyFailure);
}
