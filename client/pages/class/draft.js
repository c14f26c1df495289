// The assignment that a teacher is putting together. It lasts for the tab, since positions and
// puzzles are fetched from other pages.

/** @import { Kind, Puzzle, Task, TaskRequest } from '../../protocol.js' */
import { t } from '../../locales/catalogue.js';
import { api } from '../../net/api.js';
import { randomKey } from '../../state/starting.js';
import { perTab } from '../../ui/storage.js';

const MOST_TASKS = 30;

/**
 * @typedef {object} Draft
 * @property {string} key Makes sending it twice harmless.
 * @property {string | null} class Empty for a new one, and null until one is chosen.
 * @property {string} className The new one's.
 * @property {string} title
 * @property {string} due
 * @property {boolean} hints
 * @property {Task[]} tasks
 */

/** @returns {Draft} */
function blank() {
  const key = randomKey();
  return { key, class: null, className: '', title: '', due: '', hints: true, tasks: [] };
}

/** @type {Draft} */
export const draft = { ...blank(), ...JSON.parse(perTab.get('assignment') ?? '{}') };

/** @param {Partial<Draft>} changes */
export function amend(changes) {
  perTab.set('assignment', JSON.stringify(Object.assign(draft, changes)));
}

export const discard = () => amend(blank());

/**
 * Going back and forth through the history adds nothing twice.
 * @param {Task} task
 */
export function addTask(task) {
  if (draft.tasks.some((other) => JSON.stringify(other) === JSON.stringify(task))) return;
  if (draft.tasks.length >= MOST_TASKS)
    throw new Error(t('error.task_count', { most: MOST_TASKS }));
  amend({ tasks: [...draft.tasks, task] });
}

/**
 * @param {Kind} kind
 * @param {Record<string, string>} query Its difficulty, and its seed unless any will do.
 */
export async function addPuzzle(kind, query) {
  /** @type {Puzzle} */
  const { game, moves, seat, difficulty, seed } = await api(
    `puzzles/${kind}?${new URLSearchParams(query)}`,
  );
  addTask({ kind: 'puzzle', game, moves, seat, difficulty, seed });
}

/** @param {Kind} lesson */
export const addLesson = (lesson) => addTask({ kind: 'lesson', lesson, steps: 0 });

/**
 * @param {Task} task
 * @returns {TaskRequest}
 */
export function requestOf(task) {
  if (task.kind === 'lesson') return { lesson: task.lesson };
  const { game, moves, seat } = task;
  if (task.kind === 'position') return { game, moves, seat, bot: task.bot };
  return { puzzle: { kind: game.kind, difficulty: task.difficulty, seed: task.seed } };
}
