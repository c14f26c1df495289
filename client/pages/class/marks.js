// An assignment as its teacher sees it: what went wrong, and the grid of marks.

/** @import { AssignmentView, MarksView, PupilMarks, Task } from '../../protocol.js' */
/** @import { Work } from '../../state/classroom.js' */
import { t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { askButton } from '../../panels/ask.js';
import { doorOf } from '../../state/at-device.js';
import { h } from '../../ui/dom.js';
import { button, empty, link, loading, section } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';
import { beginFrom } from './draft.js';
import { createInvitation } from './invitation.js';
import { markWords, openTries } from './mark.js';
import { createMistakes } from './mistakes.js';
import {
  byName,
  classHead,
  dueWords,
  instructionsCard,
  pupilLink,
  questionNotice,
  workbookButton,
} from './parts.js';
import { taskHeading, taskRow, taskTerms } from './tasks.js';

/**
 * @param {AssignmentView} view
 * @param {MarksView} marks
 */
function grid(view, { pupils }) {
  /**
   * @param {Task} task
   * @param {number} index
   */
  const heading = (task, index) =>
    h(
      'th',
      { scope: 'col', title: taskTerms(task) },
      h('span', null, taskHeading(task, index)),
      h(
        'p.hint',
        null,
        t('assignment.solved', {
          solved: pupils.filter(({ tasks }) => tasks[index]?.solved).length,
          count: pupils.length,
        }),
      ),
    );
  /** @param {PupilMarks} pupil */
  const row = (pupil) =>
    h(
      'tr',
      { key: pupil.id },
      h('th', { scope: 'row' }, pupilLink(view.class.class, pupil)),
      view.tasks.map((task, index) => {
        const mark = pupil.tasks[index];
        const onclick = () => openTries(view, index, pupil);
        const props = { type: 'button', 'aria-haspopup': 'dialog', onclick };
        return h('td', null, mark && h('button', props, markWords(mark, task)));
      }),
    );
  return h(
    'div.card.mark-grid',
    null,
    h(
      'table',
      null,
      h(
        'thead',
        null,
        h('tr', null, h('th', { scope: 'col' }, t('roster.name')), view.tasks.map(heading)),
      ),
      h('tbody', null, byName(pupils).map(row)),
    ),
  );
}

/**
 * @param {Work} work
 * @param {AbortSignal} signal
 */
export function createMarks(work, signal) {
  const invite = createInvitation();

  const mistakes = createMistakes(signal);
  const hear = () =>
    work.assignment.view &&
    work.marks?.view &&
    mistakes.hear(work.assignment.view, work.marks.view);
  work.assignment.observers.add(() => {
    work.marks?.observers.add(hear);
    hear();
  });

  /** @param {AssignmentView} view */
  return (view) => {
    const { assignment, title, instructions, tasks, due_at, hints, class: room } = view;
    const marks = work.marks?.view;
    /** @param {boolean} isCopy */
    const openForm = (isCopy) => {
      beginFrom(view, isCopy);
      navigate('/classes/set');
    };
    /**
     * @param {Task} task
     * @param {number} index
     */
    const row = (task, index) =>
      taskRow(task, index, {
        below: task.kind !== 'lesson' && !room.archived && askButton(task, room.class),
      });
    return [
      classHead(
        [room.title, `/class/${room.class}`],
        title,
        facts(dueWords(due_at), hints ? t('assignment.hints_on') : t('assignment.hints_off')),
        link(t('class.wall'), `/assignment/${assignment}/wall`, { icon: 'screen' }),
        button(t('assignment.edit'), () => openForm(false), { icon: 'sliders' }),
        button(t('assignment.copy'), () => openForm(true), { icon: 'copy' }),
      ),
      questionNotice(work.room),
      marks && mistakes.draw(view, marks),
      h(
        'div.classroom',
        { class: { 'is-wide': tasks.length > 4 && Boolean(marks?.pupils.length) } },
        h(
          'div',
          null,
          section(
            t('assignment.marks'),
            marks &&
              workbookButton(
                `${room.title} - ${title}`,
                { class: room.class, assignment },
                marks.pupils,
              ),
            !marks && loading(),
            marks && (marks.pupils.length > 0 ? grid(view, marks) : empty(t('roster.nobody'))),
          ),
          section(
            t('set.tasks'),
            null,
            instructionsCard(instructions),
            h('ol.card.rows.tasks', null, tasks.map(row)),
          ),
        ),
        h('div.class-side', null, invite(room.code ?? '', doorOf(room, assignment))),
      ),
    ];
  };
}
