// The assignment that a teacher is putting together. The browser keeps it, since positions and
// puzzles are fetched from other pages.

/** @import { Line } from '../../games/interface.js' */
/** @import { Kind, Puzzle, Task, TaskRequest } from '../../protocol.js' */
import { t } from '../../locales/catalogue.js';
import { api } from '../../net/api.js';
import { readLevel } from '../../panels/levels.js';
import { randomKey } from '../../state/starting.js';
import { recall, remembered } from '../../ui/storage.js';
import { readLine } from '../address.js';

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
export const draft = { ...blank(), ...JSON.parse(remembered.get('assignment') ?? '{}') };

/** @param {Partial<Draft>} changes */
export function amend(changes) {
  remembered.set('assignment', JSON.stringify(Object.assign(draft, changes)));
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

/**
 * @param {Line} line
 * @param {URLSearchParams} query The pupils' seat, and their bot.
 */
export function addPosition(line, query) {
  const bot = readLevel(query.get('bot')) ?? 'perfect';
  addTask({ kind: 'position', ...line, seat: query.get('seat') === '1' ? 1 : 0, bot });
}

/** Moves in the positions that the first release kept as addresses of walls, as room allows. */
export function addKeptWalls() {
  const walls = recall('walls');
  while (walls.length > 0 && draft.tasks.length < MOST_TASKS) {
    const [path = '', search] = (walls.pop() ?? '').split('?');
    const [kind = '', sizes = ''] = path.split('/').slice(3);
    const query = new URLSearchParams(search);
    const line = readLine({ params: { kind, sizes }, query });
    if (typeof line !== 'string') addPosition(line, query);
  }
  remembered.set('walls', walls.join(' ') || null);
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
