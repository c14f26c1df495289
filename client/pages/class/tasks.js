// A task, in words and as a picture.

/** @import { Task } from '../../protocol.js' */
/** @import { Child } from '../../ui/dom.js' */
import { GAMES, rulesOf } from '../../games/index.js';
import { endOf, moverOf } from '../../games/line.js';
import { t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { picture } from '../../panels/board.js';
import { LEVEL_WORDS } from '../../panels/levels.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';

await addStylesheet(new URL('../../styles/class-marks.css', import.meta.url));

/** @param {Task} task */
export const kindOf = (task) => (task.kind === 'lesson' ? task.lesson : task.game.kind);

/**
 * A newer server may have other games.
 * @param {Task} task
 */
export const isPlayable = (task) => kindOf(task) in GAMES;

/** @param {Task} task */
function taskName(task) {
  const game = GAMES[kindOf(task)].name();
  if (task.kind === 'lesson') return t('task.lesson', { game });
  return task.kind === 'puzzle' ? t('task.puzzle', { game }) : t('task.position', { game });
}

/**
 * @param {Task} task
 * @param {number} index
 */
export function taskHeading(task, index) {
  return t('task.heading', { number: index + 1, name: taskName(task) });
}

/** @param {Extract<Task, { kind: 'lesson' }>} task */
export const stepsOf = ({ only, steps }) =>
  only ?? Array.from({ length: steps }, (_, at) => at + 1);

/** @param {Task} task */
export function taskTerms(task) {
  if (task.kind === 'lesson') {
    return task.only
      ? t('task.steps', { count: task.only.length, steps: task.only })
      : t('task.every_step');
  }
  if (task.kind === 'puzzle') return t('task.difficulty', { difficulty: task.difficulty });
  const { opponent } = LEVEL_WORDS[task.bot]();
  return facts(
    rulesOf(task.game).describeStart(),
    task.seat === moverOf(task) ? t('task.first', { opponent }) : t('task.second', { opponent }),
  );
}

/** @param {Task} task */
export function taskPicture(task) {
  return h(
    'div.felt',
    { class: kindOf(task) },
    task.kind === 'lesson'
      ? icon('book')
      : picture({ game: task.game, position: endOf(task).position }),
  );
}

/**
 * A task's row in a list.
 * @param {Task} task
 * @param {number} index
 * @param {{ below?: Child, beside?: Child }} [more]
 */
export function taskRow(task, index, { below, beside } = {}) {
  const name = h('p.who', null, taskHeading(task, index));
  const words = h('div', null, name, h('p.hint', null, taskTerms(task)), below);
  return h('li', { key: `${index} ${JSON.stringify(task)}` }, taskPicture(task), words, beside);
}
