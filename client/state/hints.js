// Where hints are allowed, and where they were taken.

/** @import { MatchView } from '../protocol.js' */
/** @import { MessageOf } from '../net/socket.js' */
import { isRefusal } from '../net/refusal.js';
import { keepFresh, request } from '../net/socket.js';
import { recall, remember } from '../ui/storage.js';

const KEPT_MATCHES = 30;

/** Assignments whose teacher has turned hints off. @type {Set<string>} */
const without = new Set();

/**
 * @param {string} assignment
 * @param {boolean} allowed
 */
export function setHintsAllowed(assignment, allowed) {
  if (allowed) without.delete(assignment);
  else without.add(assignment);
}

/** @param {string} [assignment] */
export const hintsAreOff = (assignment) => assignment !== undefined && without.has(assignment);

/**
 * Reads an assignment, and notes whether it allows hints.
 * @param {string} assignment
 */
export async function readAssignment(assignment) {
  /** @type {MessageOf<'assignment'>} */
  const view = await request({ type: 'assignment', assignment });
  setHintsAllowed(assignment, view.hints);
  return view;
}

/**
 * A failure changes nothing: the server still refuses a hint that is not allowed.
 * @param {string} assignment
 * @param {AbortSignal} signal
 */
export function followHintRule(assignment, signal) {
  keepFresh(() => readAssignment(assignment).catch(() => null), signal);
}

/**
 * Has a hint counted where it counts. If this fails, none may be shown.
 * @param {MatchView} match
 */
export async function takeHint({ match, rung, attempt }) {
  try {
    if (rung || attempt) await request({ type: 'hint', match });
  } catch (error) {
    if (attempt && isRefusal(error, 'not_allowed')) setHintsAllowed(attempt.assignment, false);
    throw error;
  }
  remember('hinted', match, KEPT_MATCHES);
}

/**
 * Whether a hint was taken in this browser.
 * @param {MatchView} match
 */
export const wasHinted = ({ match }) => recall('hinted').includes(match);
