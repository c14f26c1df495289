// What a learner does at a step of a lesson: answer, try moves, or play a position out.

/** @import { Analysis, Move, Solve } from '../../protocol.js' */
/** @import { Line, PositionStep, Probed, Question } from '../../games/interface.js' */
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
 * @property {() => PositionStep} step In the reader's language, which may change.
 * @property {Line} line
 * @property {Analysis} analysis Of that line.
 * @property {AbortSignal} signal
 * @property {(go: Solve, isSolved: boolean) => void} handIn
 * @property {() => boolean} hintsAreOff
 * @property {() => Child} onward The way on, for once the step is done.
 */

/**
 * The `prompt` is what the learner needs in view with the board.
 * @typedef {() => { prompt?: Child, felt: Child, side: Child, status?: Child, isMyTurn?: boolean }} Activity
 */

/**
 * @param {() => Question | undefined} question
 * @param {Analysis} analysis
 * @param {(index: number, isRight: boolean) => void} onAnswer
 */
function createQuestion(question, analysis, onAnswer) {
  const first = question();
  if (!first) return null;
  const words = () => question() ?? first;
  const right = first.answer(analysis);
  /** @type {Set<number>} */
  const tried = new Set();
  const isSettled = () => right !== null && tried.has(right);

  /** @param {number} index */
  function choose(index) {
    if (isSettled()) return;
    tried.add(index);
    announce(index === right ? words().praise : words().nudge);
    playSound(index === right ? 'start' : 'ended');
    onAnswer(index, index === right);
  }

  /**
   * The answers have just gone, and the focus with them.
   * @param {HTMLElement} element
   * @param {boolean} isNew
   */
  function drawn(element, isNew) {
    if (!isNew || document.activeElement !== document.body) return;
    /** @type {HTMLElement | null} */ (
      element.querySelector('a, button') ?? document.querySelector('.surface')
    )?.focus({ preventScroll: true });
  }

  const open = ({ ask, options, nudge } = words()) => [
    h('h2', null, ask),
    h(
      'div.row.answers',
      { 'data-shows': 'answers' },
      options.map((label, index) =>
        button(label, () => choose(index), {
          class: { wrong: tried.has(index) },
          icon: tried.has(index) ? 'close' : undefined,
        }),
      ),
    ),
    tried.size > 0 && h('p', { key: tried.size }, nudge),
  ];

  return (/** @type {Child} */ onward = null) =>
    card(
      t('lesson.question'),
      isSettled()
        ? h('div.praise', { drawn }, h('p', null, icon('check'), words().praise), onward)
        : open(),
    );
}

/**
 * Moves are tried one at a time, and what each leaves is listed.
 * @param {Setting} setting
 * @returns {Activity}
 */
export function probing({ step, line, analysis, handIn, onward }) {
  const { game } = line;
  const board = createBoard();
  const start = endOf(line);
  const question = createQuestion(
    () => step().question,
    analysis,
    (answer, isRight) => handIn({ answer }, isRight),
  );
  /** By each move's number. @type {Map<number, () => Probed | undefined>} */
  const found = new Map();

  /** @param {Move} move */
  async function probe(move) {
    const { reasons } = await analyse({ game, moves: [...line.moves, move] });
    const probed = () => step().probe?.(start.position, move, reasons);
    found.set(rulesOf(game).toNumber(move), probed);
    playSound('move');
    announce(probed()?.spoken ?? '');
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
    // The question waits for a first move, which leaves a phone room for the words until then.
    prompt: found.size > 0 && [
      h(
        'ul.probes',
        { 'aria-label': t('lesson.moves_tried') },
        [
          ...new Map(
            [...found.values()]
              .flatMap((probed) => probed() ?? [])
              .map(({ outcome, value }) => [outcome, value]),
          ),
        ].map(([key, value]) => h('li', { key }, key, icon('forward'), h('strong', null, value))),
      ),
      question?.(onward()),
    ],
    side: h('p.eyebrow', null, t('lesson.tried', { count: found.size, choices: analysis.choices })),
  });
}

/**
 * The position is played out from its winning seat, once any question has been answered.
 * @param {Setting} setting
 * @returns {Activity}
 */
export function playing({ step, line, analysis, signal, handIn, hintsAreOff, onward }) {
  const { labelled, gauge, figure, createReference } = step();
  const still = createBoard();
  const reference = createReference?.(signal);
  const aid = createAnalyst(signal);
  const onChange = labelled || gauge || figure ? aid.ask : undefined;
  onChange?.(line);
  /** @type {ReturnType<typeof createExercise> | null} */
  let exercise = null;
  const begin = () => {
    exercise = createExercise({
      line,
      seat: analysis.winner,
      signal,
      fault: () => step().fault,
      onChange,
      onGo: handIn,
      hintsAreOff,
    });
  };
  const question = createQuestion(
    () => step().question,
    analysis,
    (_, isRight) => isRight && begin(),
  );
  if (!question) begin();

  return () => {
    const figures = [aid.latest && figure?.(aid.latest.reasons), reference?.()].filter(Boolean);
    const reasons = labelled ? aid.analysis?.reasons : undefined;
    // The answer's praise is advice on the first move, and is stale after it.
    const played = (exercise?.line().moves.length ?? 0) - line.moves.length;
    const isOpening = played <= Number(analysis.winner !== analysis.turn);
    const dial = !exercise?.isSolved() && aid.latest && gauge?.(aid.latest.reasons);
    return {
      isMyTurn: exercise?.isMyTurn(),
      status: exercise?.status(),
      prompt: [isOpening && question?.(), dial && card(t('lesson.gauge'), dial)],
      felt:
        exercise?.felt({ detail: step().moral, actions: onward() }, { reasons }) ??
        still({ game: line.game, ...endOf(line) }),
      side: [
        exercise?.slip(),
        figures.length > 0 && !exercise?.isSolved() && card(t('lesson.working'), figures),
        exercise?.hints(),
      ],
    };
  };
}
