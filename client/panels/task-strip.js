// The line above a try at a task: whose it is, and the way back to the assignment.

/** @import { AssignmentView, MatchView, TaskOfMatch } from '../protocol.js' */
/** @import { Page } from '../ui/router.js' */
import { t } from '../locales/catalogue.js';
import { facts, isolated } from '../locales/format.js';
import { lineKey } from '../state/analyses.js';
import { admit, andBack, doorOf } from '../state/at-device.js';
import { followAssignment, questionPath } from '../state/classroom.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { link } from '../ui/parts.js';
import { alias } from './players.js';

/** That of the try last shown. @type {AssignmentView | null} */
let latest = null;

/**
 * The index that a try's task has now, or -1 if the teacher has taken it out.
 * @param {MatchView} match
 */
export function taskOfTry({ attempt, game, moves, opening }) {
  if (!attempt || latest?.assignment !== attempt.assignment) return attempt?.task ?? -1;
  const own = lineKey({ game, moves: moves.slice(0, opening) });
  const fits = latest.tasks.map((task) => task.kind !== 'lesson' && lineKey(task) === own);
  return fits[attempt.task] ? attempt.task : fits.indexOf(true);
}

/**
 * @param {TaskOfMatch} attempt
 * @param {MatchView} match
 * @param {Page} page
 */
export function createTaskStrip({ assignment, pupil }, match, page) {
  const [{ seats, you }, { signal }] = [match, page];
  const work = followAssignment(assignment, signal, { withMarks: false });
  work.assignment.observers.add((view, before) => {
    latest = view;
    // A pupil who is given a new code in mid-try is asked for it.
    if (you !== null && (view.class.you || before?.class.you))
      admit(page, view.class, andBack(doorOf(view.class, assignment)));
  });
  function pupilName() {
    const pupils = [work.assignment.view?.class.you, ...(work.room?.view?.pupils ?? [])];
    return pupils.find((each) => each?.id === pupil)?.name;
  }
  // The server keeps a class's names off its matches, which anyone with the link can open.
  const player = seats.find((each) => each && !each.bot)?.id;
  if (player) alias(player, pupilName, signal);

  return () => {
    const { view, problem } = work.assignment;
    const isShutOut = you !== null && view && !view.class.you;
    const news = isShutOut ? t('task.shut_out') : (pupilName() ?? problem);
    const asked = work.room?.question();
    const task = taskOfTry(match);
    const place = task < 0 ? t('task.dropped') : t('task.number', { number: task + 1 });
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
      h('div', { role: 'status' }, !asked && news && h('bdi.news', null, news)),
      asked && link(t('question.title'), andBack(questionPath(asked.class)), { look: 'primary' }),
    );
  };
}
