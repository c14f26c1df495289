// What the class did not understand: each task's commonest slips, and what to do about them.

/** @import { AssignmentView, CommonSlip, Kind, MarksView, Task } from '../../protocol.js' */
/** @import { Lesson } from '../../games/interface.js' */
/** @import { MessageOf } from '../../net/socket.js' */
import { GAMES, rulesOf } from '../../games/index.js';
import { pathOf } from '../../games/line.js';
import { t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { codeFrom } from '../../net/code.js';
import { request } from '../../net/socket.js';
import { askButton } from '../../panels/ask.js';
import { slipScene } from '../../panels/audience.js';
import { picture } from '../../panels/board.js';
import { lineKey } from '../../state/analyses.js';
import { createRefresher } from '../../state/loading.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { button, link, section } from '../../ui/parts.js';
import { taskHeading } from './tasks.js';

await addStylesheet(new URL('../../styles/class-mistakes.css', import.meta.url));

/** More would push the marks out of sight. */
const FEW_TASKS = 4;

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
    for (const kind of new Set(slips.flat().map(({ game }) => game.kind))) {
      lessons.set(kind, await codeFrom(GAMES[kind].loadLesson()));
    }
    known = { tasks, slips };
  }, signal);

  /**
   * @param {CommonSlip} slip The commonest of its kind.
   * @param {number} tried How many pupils have.
   */
  function habit({ game, mistake, alike }, tried) {
    const lesson = lessons.get(game.kind)?.();
    const remedy = lesson?.remedies[mistake];
    const step = remedy && lesson?.steps[remedy.step - 1];
    return h(
      'div',
      { key: mistake },
      h('p.habit', null, remedy?.words(alike, Math.max(alike, tried))),
      step &&
        link(
          t('slips.lesson', { number: remedy.step, title: step.title }),
          `/learn/${game.kind}/${remedy.step}`,
          { look: 'quiet', icon: 'book' },
        ),
    );
  }

  /**
   * One position, and the kinds of slip that were made there more than anywhere else.
   * @param {AssignmentView} view
   * @param {CommonSlip[]} here Every slip there.
   * @param {CommonSlip[]} kinds The commonest of each of the task's kinds.
   * @param {number} tried
   */
  function finding({ class: room }, here, kinds, tried) {
    const shown = kinds.filter((slip) => here.includes(slip));
    const [slip] = shown;
    if (!slip) return null;
    const { game, best, step } = slip;
    const counted = here.map(({ move, pupils }) => ({ move, wins: false, count: pupils }));
    const scene = {
      ...slipScene(slip, slip),
      marks: [...counted.reverse(), { move: best, wins: true }],
    };
    return h(
      'div.finding',
      { key: lineKey(slip) },
      h(
        'a.felt',
        { class: game.kind, href: `#${pathOf('/analysis', slip)}`, title: t('review.analyse') },
        picture(scene),
      ),
      h(
        'div',
        null,
        shown.map((each) => habit(each, tried)),
        h(
          'p.hint',
          null,
          facts(
            step !== null && t('mark.step', { number: step }),
            t('slips.here', { best: rulesOf(game).notation(scene.position, best) }),
          ),
        ),
        !room.archived && askButton(slip, room.class),
      ),
    );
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
        .map((task, index) => ({ task, index, slips: known.slips[index] ?? [] }))
        .filter(({ slips }) => slips.length > 0);
      const most = (/** @type {CommonSlip[]} */ slips) =>
        Math.max(...slips.map(({ alike }) => alike));
      const cards = found
        .sort((a, b) => most(b.slips) - most(a.slips))
        .slice(0, isAll ? undefined : FEW_TASKS)
        .map(({ task, index, slips }) => {
          const tried = pupils.filter(({ tasks }) => tasks[index]?.tries).length;
          const kinds = slips
            .filter((slip) => slips.find(({ mistake }) => mistake === slip.mistake) === slip)
            .sort((a, b) => b.alike - a.alike);
          return h(
            'li.card',
            { key: index },
            h('h3.eyebrow', null, taskHeading(task, index)),
            [...new Set(kinds.map(lineKey))].map((line) =>
              finding(
                view,
                slips.filter((slip) => lineKey(slip) === line),
                kinds,
                tried,
              ),
            ),
          );
        });
      const showAll = () => {
        isAll = true;
      };
      return (
        cards.length > 0 &&
        section(
          t('slips.title'),
          cards.length < found.length &&
            button(t('slips.all', { count: found.length }), showAll, { look: 'quiet' }),
          h('ul.findings', null, cards),
        )
      );
    },
  };
}
