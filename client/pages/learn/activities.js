// What a learner does at a step of a lesson: answer, try moves, or play a position out.

/** @import { Analysis, Move } from '../../protocol.js' */
/** @import { PositionStep, Probed, Question } from '../../games/interface.js' */
/** @import { Child } from '../../ui/dom.js' */
import { rulesOf } from '../../games/index.js';
import { endOf, moverOf } from '../../games/line.js';
import { t } from '../../locales/catalogue.js';
import { createBoard } from '../../panels/board.js';
import { createExercise } from '../../panels/exercise.js';
import { analyse, createAnalyst } from '../../state/analyses.js';
import { announce, notifyFailure } from '../../ui/announce.js';
import { h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { button, card } from '../../ui/parts.js';
import { playSound } from '../../ui/sound.js';

/**
 * @typedef {object} Setting
 * @property {PositionStep} step
 * @property {Analysis} analysis Of the step's line.
 * @property {AbortSignal} signal
 * @property {() => void} onDone
 * @property {() => Child} onward The way on, for once the step is done.
 */

/** @typedef {() => { felt: Child, side: Child, status?: Child, isMyTurn?: boolean }} Activity */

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
    card(
      t('lesson.question'),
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
export function probing({ step, analysis, onDone, onward }) {
  const { line } = step;
  const { game } = line;
  const board = createBoard();
  const start = endOf(line);
  const question = step.question && createQuestion(step.question, analysis, onDone);
  /** By each move's number. @type {Map<number, Probed>} */
  const found = new Map();

  /** @param {Move} move */
  async function probe(move) {
    const { reasons } = await analyse({ game, moves: [...line.moves, move] });
    const probed = step.probe?.(start.position, move, reasons);
    if (!probed) return;
    found.set(rulesOf(game).toNumber(move), probed);
    playSound('move');
    announce(probed.spoken);
  }

  return () => ({
    isMyTurn: true,
    felt: board({
      game,
      ...start,
      turn: moverOf(line),
      caption:
        found.size < analysis.choices
          ? t('lesson.try_moves', { count: found.size })
          : t('lesson.all_tried'),
      onMove: (move) => probe(move).catch(notifyFailure),
    }),
    side: [
      card(
        t('lesson.moves_tried'),
        h('p.eyebrow', null, t('lesson.tried', { count: found.size, choices: analysis.choices })),
        found.size > 0 &&
          h(
            'ul.probes',
            null,
            [...found].map(([key, { outcome, value }]) =>
              h('li', { key }, outcome, icon('forward'), h('strong', null, value)),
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
export function playing({ step, analysis, signal, onDone, onward }) {
  const { line, labelled, figure, fault, moral } = step;
  const still = createBoard();
  const reference = step.createReference?.(signal);
  const aid = createAnalyst(signal);
  const onChange = labelled || figure ? aid.ask : undefined;
  onChange?.(line);
  /** @type {ReturnType<typeof createExercise> | null} */
  let exercise = null;
  const begin = () => {
    exercise = createExercise({
      line,
      seat: analysis.winner,
      signal,
      fault,
      onChange,
      onSolved: onDone,
    });
  };
  const question = step.question && createQuestion(step.question, analysis, begin);
  if (!question) begin();

  return () => {
    const figures = [aid.latest && figure?.(aid.latest.reasons), reference?.()].filter(Boolean);
    const reasons = labelled ? aid.analysis?.reasons : undefined;
    // The answer's praise is advice on the first move, and is stale after it.
    const isOpening =
      (exercise?.line().moves.length ?? 0) <= Number(analysis.winner !== analysis.turn);
    return {
      isMyTurn: exercise?.isMyTurn(),
      status: exercise?.status(),
      felt:
        exercise?.felt({ detail: moral, actions: onward() }, { reasons }) ??
        still({ game: line.game, ...endOf(line) }),
      side: [
        isOpening && question?.(),
        exercise?.slip(),
        figures.length > 0 && !exercise?.isSolved() && card(t('lesson.working'), figures),
        exercise?.hints(),
      ],
    };
  };
}
