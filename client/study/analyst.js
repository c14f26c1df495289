// Asking the server's solver about a line.

/** @import { Analysis } from '../protocol.js' */
/** @import { Line } from './line.js' */
import { api } from '../net/api.js';
import { messageOf } from '../ui/announce.js';
import { h, redraw } from '../ui/dom.js';

export const RETRY_MS = 3000;
const KEPT_ANALYSES = 64;

/** @type {Map<string, Analysis>} */
const known = new Map();

/** @param {Line} line */
export function keyOf({ game, moves }) {
  return JSON.stringify([game, moves]);
}

/** @param {Line} line */
export async function analyse({ game, moves }) {
  const key = keyOf({ game, moves });
  /** @type {Analysis} */
  const analysis = known.get(key) ?? (await api('analyse', { game, moves }));
  known.set(key, analysis);
  for (const old of [...known.keys()].slice(0, -KEPT_ANALYSES)) known.delete(old);
  return analysis;
}

/** @param {string | null} problem */
export function retrying(problem) {
  return problem && h('p.problem', { role: 'alert' }, `${problem} Asking again…`);
}

/**
 * Makes a function for a view to call at every redraw, with the line that it shows. One question
 * is out at a time, so holding down an arrow key does not flood the server. `analysis` is null
 * until the answer comes; `latest` meanwhile keeps the one before, so that panels need not blink.
 */
export function createAnalyst() {
  /** @type {Analysis | null} */
  let latest = null;
  let answered = '';
  let isAsking = false;
  /** @type {string | null} */
  let problem = null;

  /** @param {Line} line */
  async function ask(line) {
    isAsking = true;
    try {
      [latest, answered, problem] = [await analyse(line), keyOf(line), null];
    } catch (error) {
      [latest, answered, problem] = [null, '', messageOf(error)];
      redraw();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    isAsking = false;
    redraw();
  }

  return (/** @type {Line} */ line) => {
    const key = keyOf(line);
    const ready = key === answered ? latest : known.get(key);
    if (ready) [latest, answered, problem] = [ready, key, null];
    else if (!isAsking) ask(line);
    return { analysis: ready ?? null, latest, problem: retrying(problem) };
  };
}
