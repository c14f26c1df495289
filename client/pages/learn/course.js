// Whom a lesson is being done for: the learner alone, or also a task in their class.

/** @import { Kind, Solve } from '../../protocol.js' */
/** @import { Page } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { facts, isolated, parseWhole } from '../../locales/format.js';
import { admit, admitOnSharedDevice, andBack, doorOf } from '../../state/at-device.js';
import { followAssignment } from '../../state/classroom.js';
import { hintsAreOff, readAssignment } from '../../state/hints.js';
import { followProgress, handIn, readProgress, stepsDone } from '../../state/progress.js';

/**
 * @typedef {object} Course
 * @property {() => Set<number>} done The steps that are, counted from 1.
 * @property {(step: number) => boolean} isSet A task may leave some out.
 * @property {(step: number) => string} pathTo
 * @property {(step: number, go: Solve, isSolved?: boolean) => void} handIn
 * @property {() => boolean} hintsAreOff
 * @property {{ title: string, path: string, isPupil: boolean }} [assignment]
 */

/**
 * @param {Page} page
 * @param {Kind} kind
 * @returns {Promise<Course | null>} Null while the reader is asked who they are.
 */
export async function openCourse(page, kind) {
  const { params, query, signal } = page;
  const assignment = query.get('assignment');
  /** @type {Course} */
  const own = {
    done: () => stepsDone(kind),
    isSet: () => true,
    pathTo: (step) => `/learn/${kind}/${step}`,
    handIn: (step, go, isSolved) => handIn({ lesson: kind, step, ...go }, isSolved),
    hintsAreOff: () => false,
  };
  // Where to resume, and a task's marks, must include what has yet to be sent.
  if (assignment !== null || !params.step) await readProgress();
  else followProgress(signal);
  if (assignment === null) return own;

  const { title, tasks, marks, class: room } = await readAssignment(assignment);
  // The teacher may have moved it since the link was made.
  const fits = tasks.map((each) => each.kind === 'lesson' && each.lesson === kind);
  const named = parseWhole(query.get('task') ?? '') ?? -1;
  const task = fits[named] ? named : fits.indexOf(true);
  const [set, mark] = [tasks[task], marks[task]];
  if (set?.kind !== 'lesson') throw new Error(t('lesson.not_that_task'));
  const search = new URLSearchParams({ assignment, task: String(task) });
  const visited = {
    ...own,
    isSet: (/** @type {number} */ step) => set.only?.includes(step) ?? true,
    pathTo: (/** @type {number} */ step) => `${own.pathTo(step)}?${search}`,
    assignment: {
      title: facts(isolated(title), room.you !== null && isolated(room.you.name)),
      path: `/assignment/${assignment}`,
      isPupil: Boolean(mark),
    },
  };
  // Anyone else does the lesson for themselves, unless they may be one of this device's pupils.
  if (!mark) return room.teaching || admitOnSharedDevice(page) ? visited : null;
  const door = andBack(doorOf(room, assignment));
  if (!admit(page, room, door)) return null;

  const work = followAssignment(assignment, signal, { withMarks: false });
  work.assignment.observers.add((view) => admit(page, view.class, door));
  const done = new Set(mark.steps);
  return {
    ...visited,
    done: () => done,
    handIn(step, go, isSolved) {
      if (isSolved) done.add(step);
      own.handIn(step, { ...go, assignment, task }, isSolved);
    },
    hintsAreOff: () => hintsAreOff(assignment),
  };
}
