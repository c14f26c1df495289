// One pupil's mark for one task, and the tries behind it.

/** @import { AssignmentView, Mark, Slip, Task, Try } from '../../protocol.js' */
/** @import { MessageOf } from '../../net/socket.js' */
/** @import { IconName } from '../../ui/icons.js' */
import { t } from '../../locales/catalogue.js';
import { day, facts, isolated, list, number } from '../../locales/format.js';
import { request } from '../../net/socket.js';
import { openDialog } from '../../ui/dialog.js';
import { h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { awaited, empty, link } from '../../ui/parts.js';
import { stepsOf } from './tasks.js';

/**
 * @param {Mark} mark
 * @param {Task} task
 * @returns {{ look: string, sign: IconName, words: string }}
 */
export function gradeOf({ solved_on, hints, tries, playing, steps }, task) {
  if (solved_on !== null) {
    const words = t('mark.solved', { count: solved_on });
    if (solved_on === 1 && hints === 0) return { look: 'clean', sign: 'crown', words };
    return { look: 'solved', sign: 'check', words };
  }
  if (tries === 0) return { look: 'untried', sign: 'minus', words: t('mark.untried') };
  if (task.kind === 'lesson') {
    const words = t('mark.steps', { done: steps.length, steps: stepsOf(task).length });
    return { look: 'begun', sign: 'book', words };
  }
  if (playing) return { look: 'begun', sign: 'clock', words: t('class.playing') };
  return { look: 'unsolved', sign: 'close', words: t('mark.unsolved') };
}

/**
 * Moves are numbered as in the match's own list.
 * @param {Slip | null} slip
 * @param {Task} task
 */
function slipWords(slip, task) {
  if (!slip) return false;
  if (task.kind === 'lesson') return t('mark.wrong_move');
  return t('class.slipped', { ply: slip.ply + 1 });
}

/** @param {number} count */
export const hintWords = (count) => count > 0 && t('mark.hints', { count });

/**
 * @param {Mark} mark
 * @param {Task} task
 */
export function markWords(mark, task) {
  const { solved, tries, hints, late, slip, missed_steps: missed } = mark;
  const { look, sign, words } = gradeOf(mark, task);
  const isLesson = task.kind === 'lesson';
  const details = facts(
    !solved && !isLesson && tries > 1 && t('mark.tries', { count: tries }),
    hintWords(hints),
    late && t('mark.late'),
    isLesson
      ? missed.length > 0 &&
          t('mark.missed', { count: missed.length, steps: list(missed.map(number)) })
      : slipWords(slip, task),
  );
  return h(
    'span.grade',
    { class: look },
    h('b', null, icon(sign), words),
    details && [' ', h('span.hint', null, details)],
  );
}

/**
 * @param {Try} attempt
 * @param {number} index
 * @param {Task} task
 */
function tryRow({ match, step, answer, at, solved, hints, slip }, index, task) {
  const name =
    step === null ? t('mark.try', { number: index + 1 }) : t('mark.step', { number: step });
  const outcome = solved ? t('mark.was_solved') : t('mark.unsolved');
  const time = new Date(at).toLocaleTimeString(undefined, { timeStyle: 'short' });
  return h(
    'li',
    null,
    h(
      'div',
      null,
      h('p.who', null, facts(name, solved === null ? t('mark.unfinished') : outcome)),
      h(
        'p.hint',
        null,
        facts(
          answer !== null && t('mark.answer', { answer }),
          slipWords(slip, task),
          hintWords(hints.length),
          `${day(at)} ${time}`,
        ),
      ),
    ),
    match && link(t('mark.open'), `/match/${match}`, { title: t('mark.open_try', { name }) }),
  );
}

/**
 * @param {AssignmentView} view
 * @param {number} index
 * @param {{ id: string, name: string }} pupil
 */
export function openTries({ assignment, tasks }, index, { id, name }) {
  const task = /** @type {Task} */ (tasks[index]);
  /** @type {Promise<MessageOf<'tries'>>} */
  const asked = request({ type: 'tries', assignment, task: index, pupil: id });
  const ready = awaited(asked);
  openDialog(facts(isolated(name), t('task.number', { number: index + 1 })), () =>
    ready(({ tries }) =>
      tries.length === 0
        ? empty(t('mark.untried'))
        : h(
            'ol.card.rows.tries',
            null,
            tries.map((attempt, at) => tryRow(attempt, at, task)),
          ),
    ),
  );
}
