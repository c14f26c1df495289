// The tasks of the assignment that is being put together: adding, ordering and mending them.

/** @import { Seat, Task } from '../../protocol.js' */
import { FIRST_KIND, GAMES } from '../../games/index.js';
import { otherSeat } from '../../games/line.js';
import { t } from '../../locales/catalogue.js';
import { codeFrom } from '../../net/code.js';
import { difficultyField } from '../../panels/difficulty.js';
import { gameChoice } from '../../panels/game-fields.js';
import { analyse, lineKey } from '../../state/analyses.js';
import { chosenDifficulty } from '../../state/difficulty.js';
import { unaidedMatch } from '../../state/fair-play.js';
import { notifyFailure } from '../../ui/announce.js';
import { closeDialog, openDialog } from '../../ui/dialog.js';
import { h, redraw } from '../../ui/dom.js';
import { checkbox, createForm } from '../../ui/forms.js';
import { button, card, empty, iconButton, link, section } from '../../ui/parts.js';
import { addLesson, addPuzzle, amend, draft, replaceTask } from './draft.js';
import { taskRow } from './tasks.js';

/** By line. @type {Map<string, Seat>} */
const winners = new Map();

/** Finds which seat wins each position. */
export async function judgeTasks() {
  for (const task of draft.tasks) {
    if (task.kind === 'position' && !unaidedMatch())
      winners.set(lineKey(task), (await analyse(task)).winner);
  }
  redraw();
}

/** @param {Task} task */
export const isLost = (task) =>
  task.kind === 'position' && winners.get(lineKey(task)) === otherSeat(task.seat);

/** @param {Extract<Task, { kind: 'lesson' }>} task */
async function chooseSteps(task) {
  const { steps } = (await codeFrom(GAMES[task.lesson].loadLesson()))();
  const all = steps.map((_, index) => index + 1);
  const chosen = new Set(task.only ?? all);
  const form = createForm(() => {
    if (chosen.size === 0) throw new Error(t('set.no_steps'));
    replaceTask(task, {
      ...task,
      only: chosen.size < all.length ? all.filter((step) => chosen.has(step)) : undefined,
    });
    closeDialog();
  });
  const box = (/** @type {{ title: string }} */ { title }, /** @type {number} */ index) =>
    checkbox(t('lesson.step', { number: index + 1, title }), chosen.has(index + 1), (isOn) =>
      isOn ? chosen.add(index + 1) : chosen.delete(index + 1),
    );
  openDialog(t('set.choose_steps'), () =>
    form(t('assignment.save'), h('div.tick-list', null, steps.map(box))),
  );
}

/**
 * @param {Task} task
 * @param {number} index
 */
function row(task, index) {
  const others = draft.tasks.filter((other) => other !== task);
  const raise = () =>
    amend({ tasks: [...others.slice(0, index - 1), task, ...others.slice(index - 1)] });
  const below =
    task.kind === 'lesson'
      ? button(t('set.choose_steps'), () => chooseSteps(task).catch(notifyFailure), {
          look: 'quiet',
          icon: 'sliders',
        })
      : isLost(task) && [
          h('p.problem', { role: 'status' }, t('set.losing_seat')),
          button(t('set.swap_seat'), () =>
            replaceTask(task, { ...task, seat: otherSeat(task.seat) }),
          ),
        ];
  const beside = h(
    'div.ordering',
    null,
    index > 0 && iconButton('back', t('set.raise', { number: index + 1 }), raise),
    iconButton('close', t('set.remove', { number: index + 1 }), () => amend({ tasks: others })),
  );
  return taskRow(task, index, { below, beside });
}

export function createTaskList() {
  const last = draft.tasks.at(-1);
  let kind = last?.kind === 'lesson' ? last.lesson : (last?.game.kind ?? FIRST_KIND);
  judgeTasks().catch(() => null);

  /** @param {() => unknown} add */
  const adding = (add) => () => Promise.resolve().then(add).catch(notifyFailure);
  const puzzle = adding(() => addPuzzle(kind, { difficulty: String(chosenDifficulty()) }));
  const lesson = adding(() => addLesson(kind));

  const adder = () =>
    card(
      t('set.add'),
      h(
        'div.columns',
        null,
        gameChoice(kind, (chosen) => {
          kind = chosen;
        }),
        difficultyField(),
      ),
      h(
        'div.row',
        null,
        button(t('set.add_puzzle'), puzzle, { icon: 'plus' }),
        link(t('set.add_position'), `/play/${kind}?class=1`, { icon: 'plus' }),
        button(t('set.add_lesson'), lesson, { icon: 'plus' }),
      ),
    );

  return () =>
    section(
      t('set.tasks'),
      h('span.hint', { role: 'status' }, t('assignment.tasks', { count: draft.tasks.length })),
      adder(),
      draft.tasks.length > 0
        ? h('ol.card.rows.tasks', null, draft.tasks.map(row))
        : empty(t('set.no_tasks')),
    );
}
