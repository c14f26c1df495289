// The line above a try at a task: whose it is, and the way back to the assignment.

/** @import { MatchView, TaskOfMatch } from '../protocol.js' */
import { t } from '../locales/catalogue.js';
import { facts, isolated } from '../locales/format.js';
import { followAssignment } from '../state/classroom.js';
import { confirmPupil, isConfirmed } from '../state/pupils.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { alias } from './players.js';

/**
 * @param {TaskOfMatch} attempt
 * @param {MatchView} match
 * @param {AbortSignal} signal
 */
export function createTaskStrip({ assignment, task, pupil }, { seats, you }, signal) {
  const work = followAssignment(assignment, signal, { withMarks: false });
  // Going from one try to the next is use of the tab too.
  work.assignment.observers.add((view) => isConfirmed(view.class) && confirmPupil(view.class));
  function pupilName() {
    const pupils = [work.assignment.view?.class.you, ...(work.room?.view?.pupils ?? [])];
    return pupils.find((each) => each?.id === pupil)?.name;
  }
  // The server keeps a class's names off its matches, which anyone with the link can open.
  const player = seats.find((each) => each && !each.bot)?.id;
  if (player) alias(player, pupilName, signal);

  return () => {
    const { view } = work.assignment;
    const isShutOut = you !== null && view && !view.class.you;
    const news = isShutOut ? t('task.shut_out') : pupilName();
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
      h('div', { role: 'status' }, news && h('bdi.news', null, news)),
    );
  };
}
