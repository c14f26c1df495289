// A match as an audience follows it: through both legs of a duel, at a pace that can be watched,
// and lingering on a slip. Programs may be through a whole duel in a blink.

/** @import { MatchView, ReviewedMove } from '../protocol.js' */
/** @import { Followed } from '../state/matches.js' */
import { isKnown } from '../games/index.js';
import { endOf, upTo } from '../games/line.js';
import { createAnalyst } from '../state/analyses.js';
import { isBetweenLegs } from '../state/duels.js';
import { unaidedMatch } from '../state/fair-play.js';
import { follow } from '../state/matches.js';
import { redraw } from '../ui/dom.js';
import { isBetweenPrograms, lastSlip, mayBeJudged } from './audience.js';

/** The least time that each of these is on show. */
const HOLD_MS = { move: 800, slip: 2400, leg: 2800, legWithSlip: 4000, end: 4500 };
/** The share of that while play goes on ahead of what is shown. */
const CATCHING_UP = 0.6;
/** Of the moves that programs made before the audience came. */
const MOST_REPLAYED = 12;
const MOST_BEHIND = 40;
/** A match that is no longer wanted is left once nothing has happened in it for this long. */
const QUIET_MS = 10_000;

/**
 * One moment of one leg. `review` has the verdicts that may be told. One that was missed, and
 * `isReplayed`, has no times.
 * @typedef {{ match: MatchView, clockAt: number, followed: Followed, review: () => ReviewedMove[],
 *   isReplayed: boolean }} Frame
 */

/**
 * A match as it was after fewer moves.
 * @param {MatchView} match
 * @param {number} ply
 * @returns {MatchView}
 */
function earlier(match, ply) {
  const { duel } = match;
  return {
    ...match,
    ...upTo(match, ply),
    ply,
    position: endOf(upTo(match, ply)).position,
    turn: ply % 2 === 0 ? 0 : 1,
    status: 'playing',
    result: null,
    cause: undefined,
    clock: null,
    duel: duel && { ...duel, legs: duel.legs.slice(0, duel.leg - 1), result: null },
  };
}

/** @param {Frame} frame */
function holdMs({ match, review }) {
  const slip = lastSlip(match, review());
  if (isBetweenLegs(match)) return slip ? HOLD_MS.legWithSlip : HOLD_MS.leg;
  if (match.result) return HOLD_MS.end;
  if (!isBetweenPrograms(match)) return 0;
  return slip?.ply === match.ply ? HOLD_MS.slip : HOLD_MS.move;
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {{ onLeg?: (id: string) => void, replays?: boolean }} [options] `onLeg` is called just before
 *   a second leg is followed. With `replays`, programs' moves that were missed are shown first.
 */
export function createBroadcast(id, signal, { onLeg, replays } = {}) {
  /** The first is on show. @type {Frame[]} */
  const frames = [];
  /** @type {Followed[]} */
  const legs = [];
  let shownAt = performance.now();
  let timer = 0;

  function advance() {
    clearTimeout(timer);
    for (let shown = frames[0]; shown; shown = frames[0]) {
      const isBehind = frames.length > 2 && !shown.isReplayed && isBetweenPrograms(shown.match);
      const leftMs = shownAt + holdMs(shown) * (isBehind ? CATCHING_UP : 1) - performance.now();
      if (leftMs > 0) timer = setTimeout(advance, leftMs);
      if (leftMs > 0 || !frames[1]) break;
      frames.shift();
      shownAt = performance.now();
      // A moment that is already past runs its clock from now.
      if (frames[1]) Object.assign(frames[0] ?? {}, { clockAt: shownAt });
    }
    redraw();
  }

  /** @param {string} leg */
  function tuneTo(leg) {
    const followed = follow(leg, signal);
    legs.push(followed);
    /** @type {ReviewedMove[]} */
    let judged = [];
    const review = () => (unaidedMatch() ? [] : judged);
    const analyst = createAnalyst(signal, (analysis) => {
      judged = analysis.review;
    });
    /** @param {MatchView} match */
    function add(match, isReplayed = false) {
      const { clockAt } = followed;
      const frame = { match: { ...match, you: null }, clockAt, followed, review, isReplayed };
      const last = frames.findLastIndex((each) => each.followed === followed);
      const old = frames[last]?.match;
      if (old?.ply === match.ply && Boolean(old.result) === Boolean(match.result))
        frames[last] = frame;
      else if (frames.at(-1)?.followed === followed || followed === legs.at(-1)) frames.push(frame);
      frames.splice(1, frames.length - MOST_BEHIND);
    }
    followed.observers.add((match, before) => {
      if (!isKnown(match)) return;
      if (frames.length === 0) shownAt = performance.now();
      const from = Math.max(match.opening, match.ply - MOST_REPLAYED, (before?.ply ?? -1) + 1);
      const hasMissed =
        replays && isBetweenPrograms(match) && (before || match.result || legs.length > 1);
      for (let ply = from; hasMissed && ply < match.ply; ply++) add(earlier(match, ply), true);
      add(match);
      if (mayBeJudged(match) && !document.hidden) analyst.ask(match);
      const next = match.duel?.next;
      if (next && legs.length === 1) {
        onLeg?.(next);
        tuneTo(next);
      }
      advance();
    });
  }

  tuneTo(id);
  signal.addEventListener('abort', () => clearTimeout(timer));
  return {
    id,
    /** @returns {Frame | undefined} */
    shown: () => frames[0],
    problem: () => legs.at(-1)?.problem,
    /** @param {string} leg */
    has: (leg) => legs.some((each) => each.id === leg),
    isQuiet: () => frames.length <= 1 && performance.now() - shownAt > QUIET_MS,
    isOver() {
      const [shown, next] = frames;
      if (!shown || next) return !shown && Boolean(legs[0]?.problem);
      const isLast = shown.match.result && !isBetweenLegs(shown.match);
      return Boolean(isLast) && performance.now() - shownAt >= holdMs(shown);
    },
  };
}

/** @typedef {ReturnType<typeof createBroadcast>} Broadcast */

/**
 * Keeps some of a changing list of matches on show. Each keeps its place, and is seen to its end.
 * @param {number} most
 * @param {() => string[]} wanted The best first.
 * @param {AbortSignal} signal
 */
export function createProgramme(most, wanted, signal) {
  /** @type {(Broadcast & { off: AbortController })[]} */
  let showing = [];
  /** Those that were seen to the end while the list still had them. @type {string[]} */
  let seen = [];

  /** @param {string} id */
  function begin(id) {
    const off = new AbortController();
    // The list may have told of the second leg before the first did.
    const onLeg = (/** @type {string} */ leg) => {
      showing.find((each) => each.id === leg)?.off.abort();
      showing = showing.filter((each) => each.id !== leg);
    };
    return { ...createBroadcast(id, off.signal, { onLeg, replays: true }), off };
  }

  function update() {
    const ids = signal.aborted ? [] : wanted();
    const over = showing.filter((each) => each.isOver());
    seen = ids.filter((id) => seen.includes(id) || over.some((each) => each.has(id)));
    const fresh = ids.filter((id) => !seen.includes(id) && !showing.some((each) => each.has(id)));
    const before = showing;
    showing = before.flatMap((each) => {
      const isLeft = signal.aborted || (each.isQuiet() && !ids.some(each.has));
      if (!isLeft && !over.includes(each)) return [each];
      each.off.abort();
      return fresh.splice(0, 1).map(begin);
    });
    // Players whose last duel is still on show have their next when it makes way.
    const room = Math.max(0, Math.min(most, ids.length) - showing.length);
    showing.push(...fresh.slice(0, room).map(begin));
    if (String(before.map(({ id }) => id)) !== String(showing.map(({ id }) => id))) redraw();
  }

  const timer = setInterval(update, 500);
  signal.addEventListener('abort', () => {
    clearInterval(timer);
    update();
  });
  return {
    /** Call it when the list changes. */
    update,
    showing: () => /** @type {Broadcast[]} */ (showing),
  };
}
