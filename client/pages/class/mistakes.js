// What the class did not understand: each task's commonest slips, and what to do about them.

/** @import { AssignmentView, CommonSlip, Kind, Mark, MarksView, Task } from '../../protocol.js' */
/** @import { Lesson } from '../../games/interface.js' */
/** @import { MessageOf } from '../../net/socket.js' */
import { GAMES, rulesOf } from '../../games/index.js';
import { pathOf } from '../../games/line.js';
import { t } from '../../locales/catalogue.js';

import { codeFrom } from '../../net/code.js';
import { request } from '../../net/socket.js';
import { askButton } from '../../panels/ask.js';
import { slipScene } from '../../panels/audience.js';
import { picture } from '../../panels/board.js';
import { lineKey } from '../../state/analyses.js';
import { createRefresher } from '../../state/loading.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { button, link, section } from '../../ui/parts.js';
import { kindOf, taskHeading } from './tasks.js';

await addStylesheet(new URL('../../styles/class-mistakes.css', import.meta.url));

/** More would push the marks out of sight. */
const FEW_TASKS = 4;
const FEW_FINDINGS = 2;

/**
 * How many pupils have tried a task, or a step of it.
 * @param {Mark[]} marks
 * @param {number | null} step
 */
const triedBy = (marks, step) =>
  marks.filter(({ tries, steps, missed_steps }) =>
    step === null ? tries > 0 : steps.includes(step) || missed_steps.includes(step),
  ).length;

/** @param {AbortSignal} signal */
export function createMistakes(signal) {
  /** @type {AssignmentView | null} */
  let wanted = null;
  /** With the tasks that they were counted for. @type {{ tasks: Task[], slips: CommonSlip[][] }} */
  let known = { tasks: [], slips: [] };
  let seen = '';
  let isAll = false;
  /** @type {Map<Kind, () => Lesson>} */
  const lessons = new Map();

  const refresh = createRefresher(async () => {
    if (!wanted) return;
    const { assignment, tasks } = wanted;
    /** @type {MessageOf<'mistakes'>} */
    const { tasks: slips } = await request({ type: 'mistakes', assignment });
    for (const kind of new Set(tasks.map(kindOf))) {
      lessons.set(kind, await codeFrom(GAMES[kind].loadLesson()));
    }
    known = { tasks, slips };
  }, signal);

  /**
   * @param {Kind} kind
   * @param {number | undefined} step The lesson's that teaches it.
   * @param {string | undefined} words
   */
  function habit(kind, step = 0, words = '') {
    const title = lessons.get(kind)?.().steps[step - 1]?.title;
    const look = /** @type {const} */ ({ look: 'quiet', icon: 'book' });
    return h(
      'div',
      null,
      h('p.habit', null, words),
      title && link(t('slips.lesson', { number: step, title }), `/learn/${kind}/${step}`, look),
    );
  }

  /**
   * One position, and the kinds of slip that were made there more than anywhere else.
   * @param {AssignmentView} view
   * @param {CommonSlip[]} here Every slip there.
   * @param {CommonSlip[]} shown The commonest of each of those kinds.
   * @param {Mark[]} marks Everyone's, for the task.
   */
  function finding({ class: room }, here, shown, marks) {
    const slip = /** @type {CommonSlip} */ (shown[0]);
    const { game, best, step } = slip;
    const habits = shown.map(({ mistake, alike }) => {
      const remedy = lessons.get(game.kind)?.().remedies[mistake];
      const words = remedy?.words(alike, Math.max(alike, triedBy(marks, step)));
      return habit(game.kind, step ?? remedy?.step, words);
    });
    const counted = here.map(({ move, pupils }) => ({ move, wins: false, count: pupils }));
    const scene = {
      ...slipScene(slip, slip),
      marks: [...counted.reverse(), { move: best, wins: true }],
    };
    return h(
      'div.slip-place',
      { key: lineKey(slip) },
      h(
        'a.felt',
        { class: game.kind, href: `#${pathOf('/analysis', slip)}`, title: t('review.analyse') },
        picture(scene),
      ),
      h(
        'div',
        null,
        habits,
        h('p.hint', null, t('slips.here', { best: rulesOf(game).notation(scene.position, best) })),
        !room.archived && askButton(slip, room.class),
      ),
    );
  }

  /**
   * A task's findings, those of the most pupils first.
   * @param {AssignmentView} view
   * @param {Task} task
   * @param {CommonSlip[]} slips
   * @param {Mark[]} marks
   */
  function findings(view, task, slips, marks) {
    const kinds = slips
      .filter(
        (slip) =>
          slips.find((own) => own.mistake === slip.mistake && own.step === slip.step) === slip,
      )
      .sort((a, b) => b.alike - a.alike);
    const played = [...new Set(kinds.map(lineKey))].map((line) => {
      const isHere = (/** @type {CommonSlip} */ slip) => lineKey(slip) === line;
      const shown = kinds.filter(isHere);
      return {
        count: shown[0]?.alike ?? 0,
        draw: () => finding(view, slips.filter(isHere), shown, marks),
      };
    });
    if (task.kind !== 'lesson') return played;
    // Some steps ask for a number, and have no move to show.
    const missed = marks.flatMap((mark) => mark.missed_steps);
    const answered = [...new Set(missed)]
      .filter((step) => !slips.some((slip) => slip.step === step))
      .map((step) => {
        const count = missed.filter((own) => own === step).length;
        const words = t('slips.wrong_answer', { count, all: triedBy(marks, step) });
        return { count, draw: () => habit(task.lesson, step, words) };
      });
    return [...played, ...answered].sort((a, b) => b.count - a.count);
  }

  return {
    /**
     * Counts again whenever a slip has been added or taken away.
     * @param {AssignmentView} view
     * @param {MarksView} marks
     */
    hear(view, { pupils }) {
      const faults = pupils.map(({ tasks }) =>
        tasks.map(({ slip, missed_steps }) => [slip, missed_steps]),
      );
      const now = JSON.stringify([view.tasks, faults]);
      if (now !== seen) {
        [wanted, seen] = [view, now];
        refresh();
      }
    },
    /**
     * @param {AssignmentView} view
     * @param {MarksView} marks
     */
    draw(view, { pupils }) {
      const found = known.tasks
        .map((task, index) => {
          const marks = pupils.flatMap(({ tasks }) => tasks[index] ?? []);
          return { task, index, all: findings(view, task, known.slips[index] ?? [], marks) };
        })
        .filter(({ all }) => all.length > 0)
        .sort((a, b) => (b.all[0]?.count ?? 0) - (a.all[0]?.count ?? 0));
      const isCut =
        !isAll && (found.length > FEW_TASKS || found.some(({ all }) => all.length > FEW_FINDINGS));
      const cards = found.slice(0, isCut ? FEW_TASKS : undefined).map(({ task, index, all }) =>
        h(
          'li.card',
          { key: index },
          h('h3.eyebrow', null, taskHeading(task, index)),
          all.slice(0, isCut ? FEW_FINDINGS : undefined).map(({ draw }) => draw()),
        ),
      );
      const showAll = () => {
        isAll = true;
      };
      return (
        cards.length > 0 &&
        section(
          t('slips.title'),
          isCut && button(t('slips.all'), showAll, { look: 'quiet' }),
          h('ul.findings', null, cards),
        )
      );
    },
  };
}
