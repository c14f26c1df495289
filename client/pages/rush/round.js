// One go at a rush: its clock, its answers and its end.

/** @import { Move, Question } from '../../protocol.js' */
import { rulesOf } from '../../games/index.js';

export const RUSH_MS = 180_000;
export const MOST_MISTAKES = 3;

/** @typedef {{ place: number, question: Question, move: Move }} Miss */

/**
 * Begins at once.
 * @param {Question[]} questions
 * @param {() => void} onEnd
 */
export function beginRound(questions, onEnd) {
  const endsAt = performance.now() + RUSH_MS;
  const timer = setTimeout(() => round.end(), RUSH_MS);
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
      const question = round.question();
      // A hidden tab's timer may be late.
      if (!question || round.leftMs() === 0) return round.end();
      const { toNumber } = rulesOf(question.game);
      round.answers.push(move);
      if (!question.winning_moves.map(toNumber).includes(toNumber(move))) {
        round.missed.push({ place: round.answers.length, question, move });
      }
      if (round.missed.length === MOST_MISTAKES || !round.question()) round.end();
    },

    end() {
      if (round.isOver) return;
      round.isOver = true;
      clearTimeout(timer);
      onEnd();
    },
  };
  return round;
}

/** @typedef {ReturnType<typeof beginRound>} Round */
