// What a learner does at a step of a lesson: answer, try moves, or play a position out.

/** @import { Analysis, Move } from '../../protocol.js' */
/** @import { Ring, RingGame } from '../../games/paint-chain.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { Line } from '../line.js' */
/** @import { LessonStep, Question } from './course.js' */
import { createBoard } from '../../boards/board.js';
import { leaves } from '../../games/paint-chain.js';
import { announce, notifyFailure } from '../../ui/announce.js';
import { h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { button } from '../../ui/parts.js';
import { playSound } from '../../ui/sound.js';
import { capitalised } from '../../ui/words.js';
import { analyse, createAnalyst } from '../analyst.js';
import { panel } from '../desk.js';
import { createExercise } from '../exercise.js';
import { endOf, moverOf, numberOf } from '../line.js';
import { ratioGauge, valueLabels, valueStack } from '../reasons.js';
import { createValueTable } from '../values.js';

/**
 * @typedef {object} Setting
 * @property {LessonStep} step
 * @property {Line} line
 * @property {Analysis} analysis Of `line`.
 * @property {AbortSignal} signal
 * @property {() => void} onDone
 * @property {() => Child} onward The way on, for once the step is done.
 */

/** @typedef {() => { felt: Child, side: Child, status?: Child, isMyTurn?: boolean }} Activity */

/** The longest row that the lesson's rings can have. */
const LONGEST_ROW = 20;

/**
 * @param {Question} question
 * @param {Analysis} analysis
 * @param {() => void} onRight
 */
function createQuestion({ ask, options, answer, nudge, praise }, analysis, onRight) {
  const right = answer(analysis);
  /** @type {Set<number>} */
  const tried = new Set();
  const isSettled = () => right !== null && tried.has(right);

  /** @param {number} index */
  function choose(index) {
    if (isSettled()) return;
    tried.add(index);
    announce(index === right ? praise : nudge);
    playSound(index === right ? 'start' : 'ended');
    if (index === right) onRight();
  }

  return (/** @type {Child} */ onward = null) =>
    panel(
      'Question',
      h('h2', null, ask),
      h(
        'div.row.answers',
        null,
        options.map((label, index) =>
          button(label, () => choose(index), {
            class: tried.has(index) ? (index === right ? 'right' : 'wrong') : undefined,
            icon: tried.has(index) ? (index === right ? 'check' : 'close') : undefined,
            'aria-disabled': isSettled() && index !== right,
          }),
        ),
      ),
      tried.size > 0 && h('p', { key: tried.size }, isSettled() ? praise : nudge),
      isSettled() && onward,
    );
}

/**
 * Moves are tried one at a time, and what each leaves is listed.
 * @param {Setting} setting
 * @returns {Activity}
 */
export function probing({ step, line, analysis, onDone, onward }) {
  const game = /** @type {RingGame} */ (line.game);
  const board = createBoard();
  const start = endOf(line);
  const { ring } = /** @type {Ring} */ (start.position);
  const question = step.question && createQuestion(step.question, analysis, onDone);
  /** What each move tried leaves, by its first bead. @type {Map<number, number>} */
  const found = new Map();

  /** @param {Move} move */
  async function probe(move) {
    const { reasons } = await analyse({ game, moves: [...line.moves, move] });
    if (reasons.kind !== 'paint_chain') return;
    found.set(numberOf(move), reasons.xor);
    playSound('move');
    announce(`That ${leaves(game, ring, numberOf(move))}, worth ${reasons.xor}.`);
  }

  return () => ({
    isMyTurn: true,
    felt: board({
      game,
      ...start,
      turn: moverOf(line),
      caption:
        found.size < analysis.choices ? `Try ${found.size ? 'another' : 'a'} move` : 'All tried',
      onMove: (move) => probe(move).catch(notifyFailure),
    }),
    side: [
      panel(
        'Moves tried',
        h('p.eyebrow', null, `${found.size} of ${analysis.choices} moves tried`),
        found.size > 0 &&
          h(
            'ul.probes',
            null,
            [...found].map(([bead, value]) =>
              h(
                'li',
                { key: bead },
                capitalised(leaves(game, ring, bead)),
                icon('forward'),
                h('strong', null, `worth ${value}`),
              ),
            ),
          ),
      ),
      question?.(onward()),
    ],
  });
}

/**
 * The position is played out from its winning seat, once any question has been answered.
 * @param {Setting} setting
 * @returns {Activity}
 */
export function playing({ step, line, analysis, signal, onDone, onward }) {
  const { aids = [], fault, moral } = step;
  const still = createBoard();
  const analyst = createAnalyst();
  const values =
    line.game.kind === 'paint_chain' ? createValueTable(line.game.paint, LONGEST_ROW) : null;
  /** @type {ReturnType<typeof createExercise> | null} */
  let exercise = null;
  const begin = () => {
    exercise = createExercise({ line, seat: analysis.winner, signal, fault, onSolved: onDone });
  };
  const question = step.question && createQuestion(step.question, analysis, begin);
  if (!question) begin();

  return () => {
    const { analysis: now = null, latest = null } =
      aids.length > 0 ? analyst(exercise?.line() ?? line) : {};
    const reasons = latest?.reasons;
    const figures = [
      aids.includes('stack') && reasons?.kind === 'paint_chain' && valueStack(reasons),
      aids.includes('gauge') && reasons?.kind === 'euclid' && ratioGauge(reasons),
      aids.includes('values') && values?.(),
    ].filter(Boolean);
    const labels = aids.includes('labels') ? valueLabels(now) : {};
    // The answer's praise is advice on the first move, and is stale after it.
    const isOpening =
      (exercise?.line().moves.length ?? 0) <= Number(analysis.winner !== analysis.turn);
    return {
      isMyTurn: exercise?.isMyTurn(),
      status: exercise?.status(),
      felt:
        exercise?.felt({ detail: moral, actions: onward() }, labels) ??
        still({ game: line.game, ...endOf(line) }),
      side: [
        isOpening && question?.(),
        exercise?.slip(),
        figures.length > 0 && !exercise?.isSolved() && panel('Working', figures),
        exercise?.hints(),
      ],
    };
  };
}
