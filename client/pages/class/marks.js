// An assignment as its teacher sees it: the grid of marks.

/** @import { AssignmentView, MarksView, PupilMarks, Task } from '../../protocol.js' */
/** @import { MessageOf } from '../../net/socket.js' */
import { language, t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { request } from '../../net/socket.js';
import { createShare } from '../../panels/share.js';
import { notifyFailure } from '../../ui/announce.js';
import { closeDialog, openDialog } from '../../ui/dialog.js';
import { h } from '../../ui/dom.js';
import { saveCsv } from '../../ui/download.js';
import { checkbox, createForm, field } from '../../ui/forms.js';
import { button, card, empty, link, loading, section } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';
import { markWords, openTries } from './mark.js';
import {
  classHead,
  doorOf,
  dueWords,
  finalButton,
  readDue,
  shownCode,
  titleField,
} from './parts.js';
import { byName } from './roster.js';
import { taskHeading, taskRow, taskTerms } from './tasks.js';

const MINUTE_MS = 60_000;

/** @param {AssignmentView} view */
async function download({ assignment, title, class: room }) {
  /** @type {MessageOf<'spreadsheet'>} */
  const { text } = await request({ type: 'export_marks', assignment, lang: language() });
  saveCsv(`${room.title} - ${title}`, text);
}

/** @param {number} at */
function dateValue(at) {
  return new Date(at - new Date(at).getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 10);
}

/** @param {AssignmentView} view */
function openSettings({ assignment, title, due_at, hints, class: room }) {
  const due = due_at === null ? '' : dateValue(due_at);
  let hasHints = hints;
  const form = createForm(async (read) => {
    await request({
      type: 'change_assignment',
      assignment,
      title: read('title'),
      hints: hasHints,
      due_at: read('due') === due ? null : readDue(read('due')),
    });
    closeDialog();
  });
  const deletion = {
    label: t('assignment.delete'),
    question: t('assignment.delete_question'),
    effect: t('assignment.delete_effect'),
  };
  const erase = () =>
    request({ type: 'delete_assignment', assignment }).then(() => navigate(`/class/${room.class}`));
  openDialog(t('classes.settings'), () => [
    form(t('assignment.save'), [
      titleField(t('set.name'), { value: title }),
      field(t('set.due'), { name: 'due', type: 'date', required: false, value: due }),
      checkbox(t('set.hints'), hasHints, (isOn) => {
        hasHints = isOn;
      }),
    ]),
    finalButton(deletion, erase),
  ]);
}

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
      h('th', { scope: 'row' }, h('bdi', null, pupil.name)),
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

export function createMarks() {
  const share = createShare(t('class.link'));
  /**
   * @param {AssignmentView} view
   * @param {MarksView | null} marks
   */
  return (view, marks) => {
    const { assignment, title, tasks, due_at, hints, class: room } = view;
    const save = () => download(view).catch(notifyFailure);
    return [
      classHead(
        [room.title, `/class/${room.class}`],
        title,
        facts(dueWords(due_at), hints ? t('assignment.hints_on') : t('assignment.hints_off')),
        link(t('class.wall'), `/assignment/${assignment}/wall`, { icon: 'screen' }),
        button(t('classes.settings'), () => openSettings(view), { icon: 'sliders' }),
      ),
      h(
        'div.classroom',
        { class: { 'is-wide': tasks.length > 4 && Boolean(marks?.pupils.length) } },
        h(
          'div',
          null,
          section(
            t('assignment.marks'),
            button(t('assignment.export'), save, { look: 'quiet', icon: 'download' }),
            !marks && loading(),
            marks && (marks.pupils.length > 0 ? grid(view, marks) : empty(t('roster.nobody'))),
          ),
          section(
            t('set.tasks'),
            null,
            h(
              'ol.card.rows.tasks',
              null,
              tasks.map((task, index) => taskRow(task, index)),
            ),
          ),
        ),
        h(
          'div.class-side',
          null,
          card(
            t('class.link'),
            h('h2', null, t('classes.code'), shownCode(room.code ?? '')),
            share(doorOf(room, assignment)),
          ),
        ),
      ),
    ];
  };
}
