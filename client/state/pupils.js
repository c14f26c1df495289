// A class's pupils, each with their latest match, kept current.

/** @import { MatchPage, MatchView } from '../protocol.js' */
/** @import { Analyst } from './analyses.js' */
import { api } from '../net/api.js';
import { messageOf } from '../ui/announce.js';
import { redraw } from '../ui/dom.js';
import { createAnalyst } from './analyses.js';
import { follow } from './matches.js';

/** Moves arrive by the socket. New pupils are found by asking. */
const ROLL_CALL_MS = 2500;
const MOST_PAGES = 5;
/** Well within what a socket may follow. Further matches move at each roll call. */
const MOST_FOLLOWED = 60;

/**
 * @typedef {object} Pupil
 * @property {MatchView} match Their latest.
 * @property {number} tries
 * @property {{ id: string, off: AbortController } | null} live
 * @property {Analyst} analyst Asked only while the register `isJudging`.
 */

/** @param {MatchView} match */
export const pupilSeat = ({ seats }) => (seats[0]?.bot ? 1 : 0);

/**
 * A class's matches, newest first.
 * @param {string} group
 */
async function matchesOf(group) {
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
  return matches;
}

/**
 * Keeps a class's pupils current until `signal` is aborted.
 * @param {string} group
 * @param {AbortSignal} signal
 */
export function followPupils(group, signal) {
  const register = {
    /** In order of arrival, so that no board jumps. @type {Map<string, Pupil>} */
    pupils: new Map(),
    isRead: false,
    /** @type {string | null} */
    problem: null,
    isJudging: false,
    /** @param {boolean} isOn */
    setJudging(isOn) {
      register.isJudging = isOn;
      for (const pupil of register.pupils.values()) update(pupil, pupil.match);
    },
  };

  /**
   * A roll call may be behind the socket, so only news is taken.
   * @param {Pupil} pupil
   * @param {MatchView} match
   */
  function update(pupil, match) {
    if (match.match !== pupil.match.match || match.seq >= pupil.match.seq) pupil.match = match;
    const hasWon = pupil.match.result?.winner === pupilSeat(match);
    pupil.analyst.ask(register.isJudging && !hasWon ? pupil.match : null);
  }

  /** @param {MatchView[]} matches Newest first. */
  function enrol(matches) {
    const { pupils } = register;
    /** @type {Map<string, { match: MatchView, tries: number }>} */
    const called = new Map();
    for (const match of matches.toReversed()) {
      const id = match.seats[pupilSeat(match)]?.id ?? match.match;
      called.set(id, { match, tries: (called.get(id)?.tries ?? 0) + 1 });
    }
    for (const [id, { match, tries }] of called) {
      const pupil = pupils.get(id) ?? { match, tries, live: null, analyst: createAnalyst(signal) };
      pupils.set(id, pupil);
      pupil.tries = tries;
      update(pupil, match);
    }
    let room = MOST_FOLLOWED;
    for (const pupil of pupils.values()) {
      const id = !pupil.match.result && room-- > 0 ? pupil.match.match : undefined;
      if (pupil.live?.id === id) continue;
      pupil.live?.off.abort();
      const off = new AbortController();
      pupil.live = id ? { id, off } : null;
      if (id) follow(id, off.signal).observers.add((match) => update(pupil, match));
    }
  }

  async function callRoll() {
    if (signal.aborted) return;
    try {
      const matches = document.hidden && register.isRead ? null : await matchesOf(group);
      if (matches && !signal.aborted) enrol(matches);
      Object.assign(register, { isRead: true, problem: null });
    } catch (error) {
      register.problem = messageOf(error);
    }
    redraw();
    setTimeout(callRoll, ROLL_CALL_MS);
  }

  signal.addEventListener('abort', () => {
    for (const { live } of register.pupils.values()) live?.off.abort();
  });
  callRoll();
  return register;
}
