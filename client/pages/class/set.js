// The form for an assignment. Its address may bring a task to add.

/** @import { ClassSummary, Task } from '../../protocol.js' */
/** @import { Line } from '../../games/interface.js' */
/** @import { MessageOf } from '../../net/socket.js' */
/** @import { Page, View } from '../../ui/router.js' */
import { FIRST_KIND } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { request } from '../../net/socket.js';
import { difficultyField } from '../../panels/difficulty.js';
import { gameChoice } from '../../panels/game-fields.js';
import { chosenDifficulty } from '../../state/difficulty.js';
import { fetched, persist } from '../../state/loading.js';
import { myClasses } from '../../state/pupils.js';
import { notifyFailure } from '../../ui/announce.js';
import { h } from '../../ui/dom.js';
import { checkbox, createForm, field } from '../../ui/forms.js';
import { button, card, empty, iconButton, link, section } from '../../ui/parts.js';
import { navigate, rewriteAddress } from '../../ui/router.js';
import { linePage, readKind } from '../address.js';
import {
  addKeptWalls,
  addLesson,
  addPosition,
  addPuzzle,
  amend,
  discard,
  draft,
  requestOf,
} from './draft.js';
import { classHead, notThere, readDue, titleField } from './parts.js';
import { taskRow } from './tasks.js';

/**
 * @param {Page} page
 * @param {Line} [position]
 */
async function takeAddress({ query, signal }, position) {
  if (query.has('class')) amend({ class: query.get('class') });
  if (position) addPosition(position, query);
  const lesson = readKind(query.get('lesson'));
  if (lesson) addLesson(lesson);
  const [game, difficulty = '', seed = ''] = query.get('puzzle')?.split('/') ?? [];
  const kind = readKind(game);
  if (kind) await persist(() => addPuzzle(kind, { difficulty, seed }), signal);
  addKeptWalls();
}

/**
 * @param {Task} task
 * @param {number} index
 */
function removableRow(task, index) {
  const remove = () => amend({ tasks: draft.tasks.filter((other) => other !== task) });
  const beside = iconButton('close', t('set.remove', { number: index + 1 }), remove);
  return taskRow(task, index, { beside });
}

/** @param {'class' | 'className' | 'title' | 'due'} name */
function bound(name) {
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
    amend({ [name]: target.value });
  return { name, value: draft[name], oninput };
}

/**
 * @param {Page} page
 * @param {ClassSummary[]} classes Those that it can be set for.
 */
function setForm(page, classes) {
  if (draft.class !== '' && !classes.some((each) => each.class === draft.class)) {
    amend({ class: classes[0]?.class ?? '' });
  }
  const last = draft.tasks.at(-1);
  let kind = last?.kind === 'lesson' ? last.lesson : (last?.game.kind ?? FIRST_KIND);

  const form = createForm(async () => {
    const { key, title, hints, due, tasks } = draft;
    if (tasks.length === 0) throw new Error(t('set.no_tasks'));
    if (!draft.class) {
      /** @type {MessageOf<'class'>} */
      const made = await request({ type: 'open_class', title: draft.className, key });
      classes.push(made);
      amend({ class: made.class });
    }
    /** @type {MessageOf<'assignment'>} */
    const { assignment } = await request({
      type: 'assign',
      class: draft.class ?? '',
      key,
      title,
      hints,
      due_at: readDue(due) || null,
      tasks: tasks.map(requestOf),
    });
    discard();
    if (!page.signal.aborted) navigate(`/assignment/${assignment}`, { replace: true });
  });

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

  const classChoice = () =>
    h(
      'label.field',
      null,
      t('set.class'),
      h(
        'select',
        bound('class'),
        classes.map((each) => h('option', { key: each.class, value: each.class }, each.title)),
        h('option', { value: '' }, t('set.new_class')),
      ),
    );

  return () => [
    classHead([t('classes.title'), '/classes'], t('set.title'), null),
    h(
      'div.classroom',
      null,
      section(
        t('set.tasks'),
        h('span.hint', { role: 'status' }, t('assignment.tasks', { count: draft.tasks.length })),
        adder(),
        draft.tasks.length > 0
          ? h('ol.card.rows.tasks', null, draft.tasks.map(removableRow))
          : empty(t('set.no_tasks')),
      ),
      h(
        'div.class-side',
        null,
        card(
          t('assignment.label'),
          form(t('set.submit'), [
            classes.length > 0 && classChoice(),
            !draft.class && titleField(t('classes.name'), bound('className')),
            titleField(t('set.name'), bound('title')),
            field(t('set.due'), { ...bound('due'), type: 'date', required: false }),
            checkbox(t('set.hints'), draft.hints, (hints) => amend({ hints })),
          ]),
        ),
      ),
    ),
  ];
}

/**
 * @param {Page} page
 * @param {Line} [position]
 */
function setPage(page, position) {
  page.title = t('set.title');
  const taken = takeAddress(page, position).catch(notifyFailure);
  const ready = fetched(async () => {
    const [classes] = await Promise.all([myClasses(), taken]);
    if (!page.signal.aborted) rewriteAddress('/classes/set');
    return setForm(
      page,
      classes.filter(({ teaching, archived }) => teaching && !archived),
    );
  }, page.signal);
  return () => ready((draw) => draw(), notThere);
}

const withPosition = linePage(setPage);

/** @type {View} */
export default function set(page) {
  return page.params.sizes ? withPosition(page) : setPage(page);
}
