// Every pupil's board for an assignment, live, on one screen.

/** @import { AssignmentView, MarksView, PupilMarks } from '../../protocol.js' */
/** @import { View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { createBoards, isWon } from '../../state/boards.js';
import { followAssignment } from '../../state/classroom.js';
import { keepAwake } from '../../ui/awake.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { checkbox } from '../../ui/forms.js';
import { icon } from '../../ui/icons.js';
import { empty } from '../../ui/parts.js';
import { readId } from '../ids.js';
import { gradeOf, hintWords } from './mark.js';
import { classHead, notThere, shownCode } from './parts.js';
import { isPlayable, taskPicture } from './tasks.js';
import { standing, tile } from './tile.js';

await addStylesheet(new URL('../../styles/class-wall.css', import.meta.url));

/** How many columns let up to so many boards fill a 16:9 screen. */
const COLUMNS = [
  { most: 5, columns: 5 },
  { most: 12, columns: 6 },
  { most: 27, columns: 9 },
  { most: 30, columns: 10 },
];
const MOST_COLUMNS = 13;

/** @type {View} */
export default function wallPage(page) {
  page.title = t('class.wall');
  const work = followAssignment(readId(page.params.id ?? '') ?? '', page.signal);
  keepAwake(() => true, page.signal);
  /** The task at which each pupil was last seen to do something. @type {Map<string, number>} */
  const seenAt = new Map();
  const wall = createBoards(page.signal, ({ attempt, match }) => {
    const pupil = work.marks?.view?.pupils.find(({ id }) => id === attempt?.pupil);
    const index = pupil?.tasks.findIndex((mark) => mark.match === match) ?? -1;
    if (pupil && index >= 0) seenAt.set(pupil.id, index);
  });

  /** @param {PupilMarks} pupil */
  function taskOf({ id, tasks }) {
    const playing = tasks.findLastIndex((mark) => mark.playing);
    const tried = tasks.findLastIndex((mark) => mark.tries > 0);
    // The teacher may have taken tasks out since.
    return Math.min(
      seenAt.get(id) ?? (playing >= 0 ? playing : Math.max(0, tried)),
      tasks.length - 1,
    );
  }

  /**
   * @param {MarksView} marks
   * @param {MarksView | null} before
   */
  function keepUp({ pupils }, before) {
    for (const { id, tasks } of pupils) {
      const old = before?.pupils.find((pupil) => pupil.id === id)?.tasks;
      const changed = tasks.findLastIndex(({ match, steps }, index) => {
        const was = old?.[index];
        return was && (was.match !== match || was.steps.length !== steps.length);
      });
      if (changed >= 0) seenAt.set(id, changed);
    }
    // A pupil may go back to any unfinished try, which only its next move reveals.
    const shown = pupils.map((pupil) => pupil.tasks[taskOf(pupil)]);
    const unfinished = pupils.flatMap(({ tasks }) => tasks.filter((mark) => mark.playing));
    wall.show([...shown, ...unfinished].flatMap((mark) => mark?.match ?? []));
  }
  work.assignment.observers.add(({ tasks }) => {
    if (tasks.every(isPlayable)) work.marks?.observers.add(keepUp);
  });

  /**
   * @param {AssignmentView} view
   * @param {PupilMarks} pupil
   */
  function pupilTile(view, pupil) {
    const index = taskOf(pupil);
    const [task, mark] = [view.tasks[index], pupil.tasks[index]];
    if (!task || !mark) return null;
    const board = wall.boards.get(mark.match ?? '');
    const grade = gradeOf(mark, task);
    // The wall may be on a projector, so it calls nobody's work a failure.
    const { sign, words } =
      grade.look === 'unsolved'
        ? { sign: /** @type {const} */ ('clock'), words: t('class.working') }
        : grade;
    const lines = [
      h('span.player', null, h('bdi', null, pupil.name)),
      board?.match && !mark.solved && !isWon(board.match)
        ? standing(board.match, board.analyst)
        : h('span.verdict', { class: { kept_the_win: mark.solved } }, icon(sign), words),
      h(
        'p.hint',
        null,
        facts(
          t('task.number', { number: index + 1 }),
          !mark.solved &&
            mark.match !== null &&
            mark.tries > 1 &&
            t('class.try', { number: mark.tries }),
          hintWords(mark.hints),
        ),
      ),
    ];
    if (board?.match) return tile(board.match, lines);
    return h('div.mini', { class: { 'is-idle': mark.tries === 0 } }, taskPicture(task), lines);
  }

  return () => {
    const { view, problem } = work.assignment;
    if (view && !view.class.teaching) return notThere(t('error.not_teacher'));
    if (view && !view.tasks.every(isPlayable)) return notThere(t('match.unknown_game'));
    const pupils = work.marks?.view?.pupils;
    if (!view || !pupils) return notThere(problem);
    const count = pupils.length;
    const done = pupils.filter(({ tasks }) => tasks.every((mark) => mark.solved)).length;
    const columns = COLUMNS.find(({ most }) => count <= most)?.columns ?? MOST_COLUMNS;
    return h(
      'div.class-wall',
      { 'data-shows': 'wall' },
      classHead(
        [t('assignment.marks'), `/assignment/${view.assignment}`],
        view.title,
        null,
        h('p', { role: 'status' }, t('class.finished', { done, count })),
        view.class.open && h('p', null, t('classes.code'), shownCode(view.class.code ?? '')),
        checkbox(t('class.switch'), wall.isJudging, wall.setJudging),
      ),
      count === 0 && empty(t('roster.nobody')),
      h(
        'ul.wall',
        { 'aria-label': t('class.pupils'), style: { '--columns': columns } },
        pupils.map((pupil) => h('li', { key: pupil.id }, pupilTile(view, pupil))),
      ),
    );
  };
}
