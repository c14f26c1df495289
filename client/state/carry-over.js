// Earlier releases kept streaks and lessons in the browser. They go to the browser's own player,
// and stay in storage until the server has them.

/** @import { CarryOver, Kind } from '../protocol.js' */
import { isSecondGuest } from '../net/session.js';
import { request } from '../net/socket.js';
import { recall, remembered } from '../ui/storage.js';
import { isPassing } from './loading.js';

const NAMES = ['streak', 'best-streak', 'puzzles-scored', 'puzzles-solved'];
const LARGEST = 2 ** 32 - 1;

/** After a refusal it waits for the next visit, and holds nothing else up. */
let wasRefused = false;

/**
 * Sends what is kept for this player. Null if there is nothing.
 * @param {string} player
 * @param {Kind[]} kinds
 */
export function carryOver(player, kinds) {
  const names = [...NAMES, ...kinds.map((kind) => `lesson-${kind}`)];
  if (wasRefused || isSecondGuest() || names.every((name) => remembered.get(name) === null))
    return null;
  if ((remembered.get('carried-for') ?? player) !== player) return null;
  remembered.set('carried-for', player);
  return request({ type: 'carry_over', ...kept(kinds) }).then(
    () => {
      for (const name of [...names, 'carried-for']) remembered.set(name, null);
    },
    (error) => {
      if (isPassing(error)) throw error;
      wasRefused = true;
    },
  );
}

/**
 * What the server could not read is left out, or it would refuse the rest too.
 * @param {Kind[]} kinds
 * @returns {CarryOver}
 */
function kept(kinds) {
  /** @type {(text: string | null | undefined, most?: number) => number | null} */
  const whole = (text, most = LARGEST) =>
    /^\d+$/.test(text ?? '') && Number(text) <= most ? Number(text) : null;
  const puzzles = (/** @type {string} */ name) =>
    recall(name)
      .reverse()
      .flatMap((id) => {
        const parts = id.split('/');
        const kind = kinds.find((each) => each === parts[0]);
        const [difficulty, seed] = [whole(parts[1], 5), whole(parts[2])];
        return kind && difficulty && seed !== null ? [{ kind, difficulty, seed }] : [];
      });
  return {
    streak: {
      current: whole(remembered.get('streak')) ?? 0,
      best: whole(remembered.get('best-streak')) ?? 0,
    },
    scored: puzzles('puzzles-scored'),
    solved: puzzles('puzzles-solved'),
    lessons: kinds.map((kind) => ({
      kind,
      steps: recall(`lesson-${kind}`).flatMap((step) => whole(step, 100) ?? []),
    })),
  };
}
