// A class, as its teacher or one of its pupils sees it.

/** @import { AssignmentSummary, ClassView } from '../../protocol.js' */
/** @import { View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { facts, isolated } from '../../locales/format.js';
import { request } from '../../net/socket.js';
import { admit, doorOf, doorPath } from '../../state/at-device.js';
import { followClass } from '../../state/classroom.js';
import { closeDialog, openDialog } from '../../ui/dialog.js';
import { h } from '../../ui/dom.js';
import { checkbox, createForm } from '../../ui/forms.js';
import { icon } from '../../ui/icons.js';
import { button, empty, link, section } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';
import { readId } from '../ids.js';
import { createContest } from './contest.js';
import { createInvitation } from './invitation.js';
import {
  accountAdvice,
  change,
  classHead,
  dueWords,
  finalButton,
  linkRow,
  notMeLink,
  notThere,
  ownCode,
  questionNotice,
  titleField,
} from './parts.js';
import { roster } from './roster.js';

/** @param {ClassView} view */
function assignments({ class: id, assignments: all, teaching, archived }) {
  /** @param {AssignmentSummary} summary */
  const row = ({ assignment, title, task_count: count, solved, due_at }) =>
    linkRow(
      `/assignment/${assignment}`,
      title,
      facts(
        teaching ? t('assignment.tasks', { count }) : t('assignment.solved', { solved, count }),
        dueWords(due_at),
      ),
      !teaching && solved === count && h('span.verdict.kept_the_win', null, icon('check')),
    );
  return section(
    t('classes.assignments'),
    teaching &&
      !archived &&
      link(t('set.title'), `/classes/set?class=${id}`, { look: 'primary', icon: 'plus' }),
    all.length > 0
      ? h('ul.card.rows.history', null, all.map(row))
      : empty(teaching ? t('classes.nothing_set') : t('classes.nothing_to_do')),
  );
}

/** @param {ClassView} view */
function openSettings({ class: id, title, archived }) {
  const form = createForm(async (read) => {
    await request({ type: 'change_class', class: id, title: read('title') });
    closeDialog();
  });
  const archive = () =>
    change({ type: 'change_class', class: id, archived: !archived }).then(closeDialog);
  const deletion = {
    label: t('classes.delete'),
    question: t('classes.delete_question', { title: isolated(title) }),
    effect: t('classes.delete_effect'),
  };
  const erase = () => request({ type: 'delete_class', class: id }).then(() => navigate('/classes'));
  openDialog(t('classes.settings'), () => [
    form(t('roster.rename'), titleField(t('classes.name'), { value: title }), ''),
    h('p.hint', null, t('classes.archive_effect')),
    h(
      'div.row',
      null,
      button(archived ? t('classes.restore') : t('classes.archive'), archive),
      finalButton(deletion, erase),
    ),
  ]);
}

/** @type {View} */
export default function classRoom(page) {
  page.title = t('classes.title');
  const room = followClass(readId(page.params.id ?? '') ?? '', page.signal);
  const contest = createContest(room, page.signal);
  const invite = createInvitation();

  let isAdmitted = false;
  room.observers.add((view) => {
    isAdmitted = admit(page, view, doorOf(view));
  });

  /** @param {ClassView} view */
  const invitation = ({ class: id, code, open, archived }) =>
    !archived &&
    code &&
    invite(
      code,
      doorPath(code),
      checkbox(t('classes.door'), open, (isOpen) =>
        change({ type: 'change_class', class: id, open: isOpen }),
      ),
    );

  return () => {
    const { view, problem } = room;
    if (!view || !isAdmitted) return notThere(problem);
    const { title, teaching, you } = view;
    page.title = title;
    return [
      classHead(
        [t('classes.title'), '/classes'],
        title,
        facts(you ? isolated(you.name) : false, view.archived && t('error.class_archived')),
        teaching
          ? [
              view.assignments.length > 0 &&
                link(t('gradebook.title'), `/class/${view.class}/gradebook`, { icon: 'book' }),
              button(t('classes.settings'), () => openSettings(view), { icon: 'sliders' }),
            ]
          : notMeLink(view),
      ),
      questionNotice(room),
      contest.invitation(),
      teaching && accountAdvice(),
      h(
        'div.classroom',
        null,
        h('div', null, assignments(view), teaching && roster(room, view)),
        h(
          'div.class-side',
          null,
          teaching ? [invitation(view), contest.hosting(view)] : ownCode(view),
        ),
      ),
    ];
  };
}
