// How far this browser has got in each lesson. Steps are counted from 1, as in addresses.

/** @import { Kind } from '../protocol.js' */
import { recall, remember } from '../ui/storage.js';

const KEPT_STEPS = 100;

/**
 * @param {Kind} kind
 * @param {number} step
 */
export function markDone(kind, step) {
  remember(`lesson-${kind}`, String(step), KEPT_STEPS);
}

/**
 * Whether each step has been done.
 * @param {Kind} kind
 * @param {unknown[]} steps
 */
export function progress(kind, steps) {
  const done = recall(`lesson-${kind}`);
  return steps.map((_, index) => done.includes(String(index + 1)));
}

/**
 * The first step still to do, or the first of all once none is.
 * @param {Kind} kind
 * @param {unknown[]} steps
 */
export function nextStep(kind, steps) {
  return Math.max(1, progress(kind, steps).indexOf(false) + 1);
}
