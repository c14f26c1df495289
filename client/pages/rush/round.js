// One go at a rush: its clock, its answers and its end.

/** @import { Move, Question } from '../../protocol.js' */
import { rulesOf } from '../../games/index.js';

export const RUSH_MS = 180_000;
export const MOST_MISTAKES = 3;

/** @typedef {{ place: number, question: Question, move: Move }} Miss */
/** @typedef {{ answers: Move[], why: 'time' | 'mistakes' | 'all' | 'left', bestBefore: number }} Outcome */

/**
 * @param {Question[]} questions
 * @param {Move[]} answers
 * @returns {Miss[]}
 */
export function missesOf(questions, answers) {
  return answers.flatMap((move, index) => {
    const question = questions[index];
    if (!question) return [];
    const { toNumber } = rulesOf(question.game);
    const isRight = question.winning_moves.map(toNumber).includes(toNumber(move));
    return isRight ? [] : [{ place: index + 1, question, move }];
  });
}

/**
 * Begins at once.
 * @param {Question[]} questions
 * @param {(why: Outcome['why']) => void} onEnd
 */
export function beginRound(questions, onEnd) {
  const endsAt = performance.now() + RUSH_MS;
  const timer = setTimeout(() => round.end('time'), RUSH_MS);
  const round = {
    /** @type {Move[]} */
    answers: [],
    /** @type {Miss[]} */
    missed: [],
    isOver: false,
    score: () => round.answers.length - round.missed.length,
    leftMs: () => Math.max(0, endsAt - performance.now()),
    question: () => (round.isOver ? undefined : questions[round.answers.length]),
    wasRight: () => round.missed.at(-1)?.place !== round.answers.length,

    /** @param {Move} move */
    answer(move) {
      // A hidden tab's timer may be late.
      if (round.isOver || round.leftMs() === 0) return round.end('time');
      round.answers.push(move);
      round.missed = missesOf(questions, round.answers);
      if (round.missed.length === MOST_MISTAKES) round.end('mistakes');
      else if (!round.question()) round.end('all');
    },

    /** @param {Outcome['why']} why */
    end(why) {
      if (round.isOver) return;
      round.isOver = true;
      clearTimeout(timer);
      onEnd(why);
    },
  };
  return round;
}

/** @typedef {ReturnType<typeof beginRound>} Round */
