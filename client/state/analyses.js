// Asking the server's solver about a line.

/** @import { AnalyseRequest, Analysis } from '../protocol.js' */
import { api } from '../net/api.js';
import { retryDelay } from '../net/knock.js';
import { messageOf } from '../ui/announce.js';
import { redraw } from '../ui/dom.js';

import { unaidedMatch, verdictsAllowed } from './fair-play.js';

/** How long an answer outlasts its line: enough for a quick link, and too short to be read. */
const BLINK_MS = 120;
const KEPT_ANALYSES = 64;

/** @type {Map<string, Analysis>} */
const known = new Map();

/** @param {AnalyseRequest} line */
export function lineKey({ game, moves }) {
  return JSON.stringify([game, moves]);
}

/**
 * Every verdict on the page comes through here, and waits while a match must be played unaided.
 * @param {AnalyseRequest} line
 */
export async function analyse({ game, moves }) {
  await verdictsAllowed();
  const key = lineKey({ game, moves });
  /** @type {Analysis} */
  const analysis = known.get(key) ?? (await api('analyse', { game, moves }));
  known.set(key, analysis);
  for (const old of [...known.keys()].slice(0, -KEPT_ANALYSES)) known.delete(old);
  return analysis;
}

/** @typedef {ReturnType<typeof createAnalyst>} Analyst */

/**
 * Keeps the analysis of one line at a time, and tries again through an outage. One question is out
 * at a time, so holding down an arrow key does not flood the server.
 * @param {AbortSignal} signal
 * @param {(analysis: Analysis) => void} [onAnswer]
 */
export function createAnalyst(signal, onAnswer) {
  let asked = '';
  /** @type {AnalyseRequest | null} */
  let waitingFor = null;
  let isAsking = false;
  let blink = 0;

  /** @type {{ analysis: Analysis | null, latest: Analysis | null, problem: string | null }} */
  const held = { analysis: null, latest: null, problem: null };

  const analyst = {
    /** Of the line last asked about; null until it comes. */
    get analysis() {
      return unaidedMatch() ? null : held.analysis;
    },
    /** Keeps the one before for a moment, so that panels need not blink. */
    get latest() {
      return unaidedMatch() ? null : held.latest;
    },
    get problem() {
      return held.problem;
    },
    /**
     * Call it when the line changes, never while drawing.
     * @param {AnalyseRequest | null} line Null when none is wanted.
     */
    ask(line) {
      const key = line ? lineKey(line) : '';
      if (key === asked) return;
      if (held.analysis) blink = setTimeout(dropStale, BLINK_MS);
      [asked, waitingFor, held.analysis] = [key, line, null];
      if (!line) Object.assign(held, { latest: null, problem: null });
      takeIfKnown();
      if (!isAsking) keepAsking();
    },
  };

  function dropStale() {
    held.latest = null;
    redraw();
  }

  function takeIfKnown() {
    const analysis = waitingFor && known.get(asked);
    if (!analysis || signal.aborted || unaidedMatch()) return;
    waitingFor = null;
    clearTimeout(blink);
    Object.assign(held, { analysis, latest: analysis, problem: null });
    onAnswer?.(analysis);
  }

  async function keepAsking() {
    isAsking = true;
    const since = performance.now();
    while (waitingFor && !signal.aborted) {
      try {
        await analyse(waitingFor);
        takeIfKnown();
        redraw();
      } catch (error) {
        if (waitingFor) Object.assign(held, { latest: null, problem: messageOf(error) });
        redraw();
        await new Promise((resolve) => setTimeout(resolve, retryDelay(since)));
      }
    }
    isAsking = false;
  }

  return analyst;
}
