// What a lesson is made of, and how far this browser has got. The words are written for their
// positions, but every answer that is marked comes from the server.

/** @import { KindName } from '../../games/rules.js' */
/** @import { Analysis } from '../../protocol.js' */
/** @import { Line } from '../line.js' */
import { keep, recall } from '../shelf.js';
import { euclidLesson } from './euclid.js';
import { paintChainLesson } from './paint-chain.js';

/**
 * @typedef {object} Question
 * @property {string} ask
 * @property {string[]} options
 * @property {(analysis: Analysis) => number | null} answer The index of the right option.
 * @property {string} nudge Follows a wrong answer.
 * @property {string} praise Follows the right one.
 */

/**
 * A step without a `line` shows the game's chart.
 * @typedef {object} LessonStep
 * @property {string} title
 * @property {string[]} text Paragraphs. Words between asterisks are bold.
 * @property {Line} [line] The learner plays it out from the winning seat.
 * @property {Question} [question] Comes before the play.
 * @property {boolean} [probe] In place of play, moves are tried and their values listed.
 * @property {('values' | 'labels' | 'stack' | 'gauge')[]} [aids]
 * @property {string} [fault] Why a wrong move fails, for a learner who has yet to meet the theory.
 * @property {string} [moral] Follows success.
 */

/** @typedef {{ promise: string, steps: LessonStep[] }} Lesson */

/** @type {Record<KindName, Lesson>} */
export const LESSONS = { paint_chain: paintChainLesson, euclid: euclidLesson };

/**
 * @param {KindName} kind
 * @param {number} step Counted from 1, as in addresses.
 */
export function markDone(kind, step) {
  keep(`lesson-${kind}`, String(step), LESSONS[kind].steps.length);
}

/**
 * Whether each step has been done.
 * @param {KindName} kind
 */
export function progress(kind) {
  const done = recall(`lesson-${kind}`);
  return LESSONS[kind].steps.map((_, index) => done.includes(String(index + 1)));
}

/**
 * The first step still to do, or the first of all once none is.
 * @param {KindName} kind
 */
export function nextStep(kind) {
  return Math.max(1, progress(kind).indexOf(false) + 1);
}
