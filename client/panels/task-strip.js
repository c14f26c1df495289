// The line above a try at a task: whose it is, and the way back to the assignment.

/** @import { TaskOfMatch } from '../protocol.js' */
import { t } from '../locales/catalogue.js';
import { facts, isolated } from '../locales/format.js';
import { followAssignment } from '../state/classroom.js';
import { confirmPupil, isConfirmed } from '../state/pupils.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';

/**
 * @param {TaskOfMatch} attempt
 * @param {AbortSignal} signal
 */
export function createTaskStrip({ assignment, task, pupil }, signal) {
  const work = followAssignment(assignment, signal, { withMarks: false });
  // Going from one try to the next is use of the tab too.
  work.assignment.observers.add((view) => isConfirmed(view.class) && confirmPupil(view.class));
  return () => {
    const { view } = work.assignment;
    const pupils = [view?.class.you, ...(work.room?.view?.pupils ?? [])];
    const name = pupils.find((each) => each?.id === pupil)?.name;
    const place = t('task.number', { number: task + 1 });
    return h(
      'nav.tournament-strip',
      { 'aria-label': t('assignment.label') },
      h(
        'a',
        { href: `#/assignment/${assignment}` },
        icon('back'),
        h(
          'bdi',
          null,
          view ? facts(place, isolated(view.title), isolated(view.class.title)) : place,
        ),
      ),
      h('div', { role: 'status' }, name && h('bdi.news', null, name)),
    );
  };
}
