// An assignment: a pupil's tasks and own marks, or the teacher's grid.

/** @import { AssignmentView, Task } from '../../protocol.js' */
/** @import { View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { facts, isolated } from '../../locales/format.js';
import { admit, doorOf } from '../../state/at-device.js';
import { followAssignment } from '../../state/classroom.js';
import { enter } from '../../state/starting.js';
import { notifyFailure } from '../../ui/announce.js';
import { h } from '../../ui/dom.js';
import { button, link, section } from '../../ui/parts.js';
import { readId } from '../ids.js';
import { createContest } from './contest.js';
import { markWords, openTries } from './mark.js';
import { createMarks } from './marks.js';
import {
  classHead,
  dueWords,
  instructionsCard,
  notMeLink,
  notThere,
  ownCode,
  questionNotice,
} from './parts.js';
import { isPlayable, stepsOf, taskRow } from './tasks.js';

/**
 * @param {AssignmentView} view
 * @param {Task} task
 * @param {number} index
 */
function taskAction({ assignment, marks }, task, index) {
  const { solved, tries, playing, steps = [] } = marks[index] ?? {};
  const look = index === marks.findIndex((mark) => !mark.solved) ? 'primary' : undefined;
  const isBegun = playing || (task.kind === 'lesson' && tries && !solved);
  const again = solved ? t('task.again') : t('task.retry');
  const label = isBegun ? t('task.resume') : tries ? again : t('task.start');
  if (task.kind === 'lesson') {
    const all = stepsOf(task);
    const step = all.find((each) => !steps.includes(each)) ?? all[0];
    const path = `/learn/${task.lesson}/${step}?assignment=${assignment}&task=${index}`;
    return link(label, path, { look });
  }
  const attempt = () => enter({ type: 'attempt', assignment, task: index }).catch(notifyFailure);
  return button(label, attempt, { look });
}

/** @param {AssignmentView} view */
function ownTasks(view) {
  const { you, archived } = view.class;
  const rows = view.tasks.map((task, index) => {
    const mark = view.marks[index];
    const onclick = () => you && openTries(view, index, you);
    const opener = { type: 'button', 'aria-haspopup': 'dialog', onclick };
    return taskRow(task, index, {
      below: mark && mark.tries > 0 && h('button', opener, markWords(mark, task)),
      beside: !archived && taskAction(view, task, index),
    });
  });
  const solved = view.marks.filter((mark) => mark.solved).length;
  return section(
    t('set.tasks'),
    h('span.hint', null, t('assignment.solved', { solved, count: rows.length })),
    instructionsCard(view.instructions),
    h('ol.card.rows.tasks', null, rows),
  );
}

/** @type {View} */
export default function assignmentPage(page) {
  page.title = t('assignment.label');
  const work = followAssignment(readId(page.params.id ?? '') ?? '', page.signal);
  const marks = createMarks(work, page.signal);
  /** @type {ReturnType<typeof createContest> | null} */
  let contest = null;
  let isAdmitted = false;
  work.assignment.observers.add((view) => {
    isAdmitted = admit(page, view.class, doorOf(view.class, view.assignment));
    if (work.room) contest ??= createContest(work.room, page.signal);
  });

  return () => {
    const { view, problem } = work.assignment;
    if (!view || !isAdmitted) return notThere(problem);
    if (!view.tasks.every(isPlayable)) return notThere(t('match.unknown_game'));
    const { title, due_at, hints, class: room } = view;
    page.title = title;
    if (room.teaching) return marks(view);
    return [
      classHead(
        [room.title, `/class/${room.class}`],
        title,
        facts(
          isolated(room.you?.name ?? ''),
          dueWords(due_at),
          !hints && t('assignment.hints_off'),
          room.archived && t('error.class_archived'),
        ),
        notMeLink(room, view.assignment),
      ),
      questionNotice(work.room),
      contest?.invitation(),
      h('div.classroom', null, ownTasks(view), h('div.class-side', null, ownCode(room))),
    ];
  };
}
