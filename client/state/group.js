// The matches of a released class link. Only a label ties them together, so they are polled.

/** @import { MatchPage, MatchView } from '../protocol.js' */
import { api } from '../net/api.js';
import { messageOf } from '../ui/announce.js';
import { redraw } from '../ui/dom.js';
import { pupilSeat } from './boards.js';

const ROLL_CALL_MS = 2500;
const MOST_PAGES = 5;

/**
 * Each pupil's matches, the oldest first, with the pupils in order of arrival.
 * @param {string} group
 */
async function triesIn(group) {
  /** @type {MatchView[]} */
  const matches = [];
  /** @type {string | null} */
  let cursor = '';
  for (let pages = 0; pages < MOST_PAGES && cursor !== null; pages++) {
    /** @type {MatchPage} */
    const page = await api(
      `matches?${new URLSearchParams({ group, limit: '100', ...(cursor && { cursor }) })}`,
    );
    matches.push(...page.matches);
    cursor = page.next;
  }
  /** @type {Map<string | undefined, MatchView[]>} */
  const pupils = new Map();
  for (const match of [...matches].reverse()) {
    const id = match.seats[pupilSeat(match)]?.id;
    pupils.set(id, [...(pupils.get(id) ?? []), match]);
  }
  return [...pupils.values()];
}

/**
 * @param {string} group
 * @param {AbortSignal} signal
 * @param {(pupils: MatchView[][]) => void} onRead
 */
export function pollGroup(group, signal, onRead) {
  const poll = { isRead: false, problem: /** @type {string | null} */ (null) };
  async function callRoll() {
    if (signal.aborted) return;
    try {
      const pupils = document.hidden && poll.isRead ? null : await triesIn(group);
      if (pupils && !signal.aborted) onRead(pupils);
      Object.assign(poll, { isRead: true, problem: null });
    } catch (error) {
      poll.problem = messageOf(error);
    }
    redraw();
    setTimeout(callRoll, ROLL_CALL_MS);
  }
  callRoll();
  return poll;
}
