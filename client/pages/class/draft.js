// The assignment that a teacher is putting together. The browser keeps it, since positions and
// puzzles are fetched from other pages.

/** @import { Line } from '../../games/interface.js' */
/** @import { AssignmentView, Kind, Puzzle, Task, TaskRequest } from '../../protocol.js' */
import { t } from '../../locales/catalogue.js';
import { api } from '../../net/api.js';
import { readLevel } from '../../panels/levels.js';
import { randomKey } from '../../state/starting.js';
import { perTab, recall, remembered } from '../../ui/storage.js';
import { readLine } from '../address.js';
import { dateValue, readDue } from './parts.js';

const MOST_TASKS = 30;

/**
 * @typedef {object} Draft
 * @property {string} key Makes sending it twice harmless.
 * @property {string[] | null} classes An empty id is a new one. Null until one is chosen.
 * @property {string} className The new one's.
 * @property {string} title
 * @property {string} instructions
 * @property {string} due
 * @property {boolean} hints
 * @property {Task[]} tasks
 * @property {{ assignment: string, class: string, classTitle: string, title: string,
 *   tasks: Task[], isCopy: boolean, due_at: number | null } | null} source What it mends or copies.
 */

/** @returns {Draft} */
function blank() {
  const texts = { className: '', title: '', instructions: '', due: '' };
  return { key: randomKey(), classes: null, ...texts, hints: true, tasks: [], source: null };
}

/**
 * One that mends or copies an assignment is its tab's, and leaves a new one waiting.
 * @returns {Draft}
 */
function stored() {
  // Format 2 kept one class.
  const { class: only, ...kept } = JSON.parse(
    perTab.get('assignment') ?? remembered.get('assignment') ?? '{}',
  );
  return { ...blank(), ...(typeof only === 'string' && { classes: [only] }), ...kept };
}

export const draft = stored();

/** @param {Partial<Draft>} changes */
export function amend(changes) {
  Object.assign(draft, changes);
  (draft.source ? perTab : remembered).set('assignment', JSON.stringify(draft));
}

export function discard() {
  (draft.source ? perTab : remembered).set('assignment', null);
  Object.assign(draft, stored());
}

/**
 * @param {AssignmentView} view
 * @param {boolean} isCopy
 */
export function beginFrom(
  { assignment, class: room, title, instructions, due_at, hints, tasks },
  isCopy,
) {
  // A copy is most often for another class in the same week.
  const keepsDate = due_at !== null && (!isCopy || due_at > Date.now());
  amend({
    ...blank(),
    classes: [],
    title,
    instructions: instructions ?? '',
    due: keepsDate ? dateValue(due_at) : '',
    hints,
    tasks,
    source: { assignment, class: room.class, classTitle: room.title, title, tasks, isCopy, due_at },
  });
}

/** The due date keeps its time until another day is chosen, which may be in another zone. */
export function dueAt() {
  const before = draft.source?.due_at;
  return before && draft.due === dateValue(before) ? before : readDue(draft.due);
}

/**
 * @param {Task} one
 * @param {Task} other
 */
export const isSame = (one, other) =>
  JSON.stringify(requestOf(one)) === JSON.stringify(requestOf(other));

/**
 * Whether a task that was set keeps its marks, as a lesson does whichever steps are chosen.
 * @param {Task} old
 */
export const isKept = (old) =>
  draft.tasks.some((task) =>
    old.kind === 'lesson' && task.kind === 'lesson'
      ? old.lesson === task.lesson
      : isSame(old, task),
  );

/**
 * @param {Task} old
 * @param {Task} task
 */
export const replaceTask = (old, task) =>
  amend({ tasks: draft.tasks.map((each) => (each === old ? task : each)) });

/**
 * Going back and forth through the history adds nothing twice.
 * @param {Task} task
 */
function addTask(task) {
  if (draft.tasks.some((other) => isSame(other, task))) return;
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
  if (task.kind === 'lesson') return { lesson: task.lesson, steps: task.only };
  const { game, moves, seat } = task;
  if (task.kind === 'position') return { game, moves, seat, bot: task.bot };
  return { puzzle: { kind: game.kind, difficulty: task.difficulty, seed: task.seed } };
}
