// One pupil's work over the term, for their teacher.

/** @import { AssignmentView, PupilWork } from '../../protocol.js' */
/** @import { View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { facts, isolated } from '../../locales/format.js';
import { h } from '../../ui/dom.js';
import { empty } from '../../ui/parts.js';
import { readId } from '../ids.js';
import { markWords, openTries } from './mark.js';
import { classHead, dueWords, notThere } from './parts.js';
import { followReport } from './report.js';
import { isPlayable, taskHeading } from './tasks.js';

/** @param {AssignmentView[]} assignments */
function solvedWords(assignments) {
  const marks = assignments.flatMap((each) => each.marks);
  return t('assignment.solved', {
    solved: marks.filter((mark) => mark.solved).length,
    count: marks.length,
  });
}

/**
 * @param {AssignmentView} view
 * @param {{ id: string, name: string }} pupil
 */
function assignmentCard(view, pupil) {
  const { assignment, title, due_at, tasks, marks } = view;
  const cells = tasks.map((task, index) => {
    const mark = marks[index];
    const opener = {
      type: 'button',
      'aria-haspopup': 'dialog',
      onclick: () => openTries(view, index, pupil),
    };
    return (
      mark &&
      isPlayable(task) &&
      h(
        'li',
        null,
        h('button', opener, h('span.hint', null, taskHeading(task, index)), markWords(mark, task)),
      )
    );
  });
  return h(
    'section.card.panel',
    { key: assignment, 'aria-label': title },
    h(
      'div',
      null,
      h('h2', null, h('a', { href: `#/assignment/${assignment}` }, h('bdi', null, title))),
      h('p.hint', null, facts(solvedWords([view]), dueWords(due_at))),
    ),
    h('ol.term-marks', null, cells),
  );
}

/** @type {View} */
export default function pupilPage(page) {
  page.title = t('gradebook.title');
  const id = readId(page.params.pupil ?? '');
  if (!id) return () => notThere(t('error.no_such_pupil'));
  /** @type {ReturnType<typeof followReport<PupilWork>>} */
  const report = followReport(page, (room) => ({ type: 'pupil_work', class: room, pupil: id }));
  return () => {
    const { room, view, problem } = report();
    if (!room || !view) return notThere(problem);
    const { name, assignments } = view;
    return [
      classHead(
        [t('gradebook.title'), `/class/${room.class}/gradebook`],
        name,
        facts(isolated(room.title), solvedWords(assignments)),
      ),
      assignments.length === 0
        ? empty(t('classes.nothing_set'))
        : h(
            'div.term',
            null,
            assignments.map((each) => assignmentCard(each, { id, name })),
          ),
    ];
  };
}
