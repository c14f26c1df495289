// What a page asks for on arrival, asked for again until an outage has passed.

/** @import { Child } from '../ui/dom.js' */
import { retryDelay } from '../net/knock.js';
import { isRefusal } from '../net/refusal.js';
import { messageOf, notifyFailure } from '../ui/announce.js';
import { h, redraw } from '../ui/dom.js';
import { awaited, retrying } from '../ui/parts.js';

const REST_MS = 500;

/**
 * Whether a failure may not happen again.
 * @param {unknown} error
 */
export const isPassing = (error) =>
  isRefusal(error, 'unavailable', 'offline', 'rate_limited', 'too_slow');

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
      if (!isPassing(error)) throw error;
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

/**
 * Makes a function that has `load` run again. Calls made during a run, or the rest after it, share
 * one more, so a burst of news costs two runs.
 * @param {() => Promise<unknown>} load
 * @param {AbortSignal} signal
 */
export function createRefresher(load, signal) {
  let isRunning = false;
  let isStale = false;
  return async () => {
    isStale = true;
    if (isRunning) return;
    isRunning = true;
    while (isStale && !signal.aborted) {
      isStale = false;
      await persist(load, signal).catch((error) => signal.aborted || notifyFailure(error));
      redraw();
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
    }
    isRunning = false;
  };
}
