// What a page asks for on arrival, asked for again until an outage has passed.

/** @import { Child } from '../ui/dom.js' */
import { retryDelay } from '../net/knock.js';
import { isRefusal } from '../net/refusal.js';
import { messageOf } from '../ui/announce.js';
import { h, redraw } from '../ui/dom.js';
import { awaited, retrying } from '../ui/parts.js';

/**
 * Calls `load` until it succeeds, is refused for good, or `signal` is aborted.
 * @template T
 * @param {() => Promise<T>} load
 * @param {AbortSignal} signal
 * @param {(problem: string) => void} [onSetback]
 * @returns {Promise<T>}
 */
export async function persist(load, signal, onSetback) {
  const since = performance.now();
  for (;;) {
    try {
      return await load();
    } catch (error) {
      if (!isRefusal(error, 'unavailable', 'offline', 'rate_limited', 'too_slow')) throw error;
      onSetback?.(messageOf(error));
      await new Promise((resolve) => setTimeout(resolve, retryDelay(since)));
      if (signal.aborted) throw error;
    }
  }
}

/**
 * Like `awaited`, but it outlasts an outage, and meanwhile says what is wrong.
 * @template T
 * @param {() => Promise<T>} load
 * @param {AbortSignal} signal
 * @returns {(draw: (value: T) => Child, refused?: (message: string) => Child) => Child}
 */
export function fetched(load, signal) {
  /** @type {string | null} */
  let setback = null;
  const loaded = persist(load, signal, (problem) => {
    setback = problem;
    redraw();
  });
  const ready = awaited(
    loaded.finally(() => {
      setback = null;
    }),
  );
  return (draw, refused) =>
    setback ? h('div.loading', null, h('span.spinner'), retrying(setback)) : ready(draw, refused);
}
