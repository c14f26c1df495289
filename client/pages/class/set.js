// The form for an assignment: a new one, a copy, or one to mend. Its address may bring a task to add.

/** @import { ClassSummary } from '../../protocol.js' */
/** @import { Line } from '../../games/interface.js' */
/** @import { MessageOf } from '../../net/socket.js' */
/** @import { Page, View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { isolated } from '../../locales/format.js';
import { request } from '../../net/socket.js';
import { fetched, persist } from '../../state/loading.js';
import { taughtClasses } from '../../state/pupils.js';
import { notify, notifyFailure } from '../../ui/announce.js';
import { h } from '../../ui/dom.js';
import { checkbox, createForm, field } from '../../ui/forms.js';
import { button, card } from '../../ui/parts.js';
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
  dueAt,
  isKept,
  isSame,
  requestOf,
} from './draft.js';
import { createTaskList, isLost, judgeTasks } from './draft-tasks.js';
import { classHead, finalButton, notThere, titleField } from './parts.js';

const LONGEST_INSTRUCTIONS = 2000;

/**
 * @param {Page} page
 * @param {Line} [position]
 */
async function takeAddress({ query, signal }, position) {
  const id = query.get('class');
  if (id && draft.source) discard();
  if (id && !draft.classes?.includes(id)) amend({ classes: [id] });
  if (position) addPosition(position, query);
  const lesson = readKind(query.get('lesson'));
  if (lesson) addLesson(lesson);
  const [game, difficulty = '', seed = ''] = query.get('puzzle')?.split('/') ?? [];
  const kind = readKind(game);
  if (kind) await persist(() => addPuzzle(kind, { difficulty, seed }), signal);
  addKeptWalls();
}

/** @param {'className' | 'title' | 'instructions' | 'due'} name */
function bound(name) {
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
    amend({ [name]: target.value });
  return { name, value: draft[name], oninput };
}

function terms() {
  const { title, instructions, hints, tasks } = draft;
  return { title, instructions, hints, due_at: dueAt(), tasks: tasks.map(requestOf) };
}

/**
 * Sets it for each class. After a failure it can be sent again, and none gets it twice.
 * @param {ClassSummary[]} classes
 * @returns {Promise<string>} The first class's assignment.
 */
async function assign(classes) {
  const { key } = draft;
  if (!draft.classes?.length) throw new Error(t('set.no_classes'));
  if (draft.classes.includes('')) {
    /** @type {MessageOf<'class'>} */
    const made = await request({ type: 'open_class', title: draft.className, key });
    classes.push(made);
    amend({ classes: draft.classes.map((id) => id || made.class) });
  }
  /** @type {MessageOf<'assignment'>[]} */
  const set = [];
  for (const id of draft.classes)
    set.push(await request({ type: 'assign', class: id, key, ...terms() }));
  if (set.length > 1)
    notify(t('set.done_for', { classes: set.map((each) => isolated(each.class.title)) }));
  return set[0]?.assignment ?? '';
}

/** @param {ClassSummary[]} classes */
function classChoice(classes) {
  /**
   * @param {string} id
   * @param {string} title
   */
  function box(id, title) {
    const others = draft.classes?.filter((each) => each !== id) ?? [];
    const tick = (/** @type {boolean} */ isOn) =>
      amend({ classes: isOn ? [...others, id] : others });
    return h('div', { key: id }, checkbox(title, Boolean(draft.classes?.includes(id)), tick));
  }
  return [
    classes.length > 0 &&
      h(
        'fieldset.tick-list',
        null,
        h('legend', null, t('set.classes')),
        classes.map((each) => box(each.class, each.title)),
        box('', t('set.new_class')),
      ),
    draft.classes?.includes('') && titleField(t('classes.name'), bound('className')),
  ];
}

/**
 * @param {Page} page
 * @param {ClassSummary[]} classes Those that it can be set for.
 */
function setForm(page, classes) {
  const { source } = draft;
  const mended = source && !source.isCopy ? source : null;
  const chosen =
    draft.classes?.filter((id) => id === '' || classes.some((each) => each.class === id)) ?? [];
  // Only a choice that is no choice is made for her.
  const isPlain = chosen.length === 0 && classes.length <= (source ? 0 : 1);
  amend({ classes: isPlain ? [classes[0]?.class ?? ''] : chosen });
  page.title = mended ? t('set.edit_title') : t('set.title');
  const taskList = createTaskList();
  /** The tasks, as they were when the teacher was told that one cannot be won. @type {unknown} */
  let warnedOf = null;

  /** @param {string} path */
  function leave(path) {
    discard();
    if (!page.signal.aborted) navigate(path, { replace: true });
  }

  const form = createForm(async () => {
    if (draft.tasks.length === 0) throw new Error(t('set.no_tasks'));
    await judgeTasks();
    const lost = draft.tasks.findIndex(
      (task) => isLost(task) && !mended?.tasks.some((old) => isSame(old, task)),
    );
    if (lost >= 0 && warnedOf !== draft.tasks) {
      warnedOf = draft.tasks;
      throw new Error(t('set.losing_task', { number: lost + 1 }));
    }
    if (mended)
      await request({ type: 'change_assignment', assignment: mended.assignment, ...terms() });
    leave(`/assignment/${mended?.assignment ?? (await assign(classes))}`);
  });

  /** @param {NonNullable<typeof source>} source */
  function deletion({ assignment, class: id }) {
    const words = {
      label: t('assignment.delete'),
      question: t('assignment.delete_question'),
      effect: t('assignment.delete_effect'),
    };
    return finalButton(words, () =>
      request({ type: 'delete_assignment', assignment }).then(() => leave(`/class/${id}`)),
    );
  }

  function fields() {
    const dropped = mended?.tasks.flatMap((old, index) => (isKept(old) ? [] : index + 1)) ?? [];
    return [
      !mended && classChoice(classes),
      titleField(t('set.name'), bound('title')),
      h(
        'label.field',
        null,
        t('set.instructions'),
        h('textarea', {
          ...bound('instructions'),
          rows: 3,
          maxlength: LONGEST_INSTRUCTIONS,
          dir: 'auto',
        }),
      ),
      field(t('set.due'), { ...bound('due'), type: 'date', required: false }),
      h(
        'div',
        { role: 'status' },
        draft.due && dueAt() < Date.now() && h('p.problem', null, t('set.past_due')),
      ),
      checkbox(t('set.hints'), draft.hints, (hints) => amend({ hints })),
      dropped.length > 0 &&
        h('p.problem', null, t('set.drops_marks', { count: dropped.length, numbers: dropped })),
    ];
  }

  return () => [
    classHead(
      source
        ? [source.title, `/assignment/${source.assignment}`]
        : [t('classes.title'), '/classes'],
      page.title,
      mended && t('set.one_class', { title: isolated(mended.classTitle) }),
    ),
    h(
      'div.classroom',
      null,
      taskList(),
      h(
        'div.class-side',
        null,
        card(
          t('assignment.label'),
          form(mended ? t('assignment.save') : t('set.submit'), fields()),
          source &&
            h(
              'div.row',
              null,
              button(t('set.cancel'), () => leave(`/assignment/${source.assignment}`), {
                look: 'quiet',
              }),
              mended && deletion(mended),
            ),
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
    const [classes] = await Promise.all([taughtClasses(), taken]);
    if (!page.signal.aborted) rewriteAddress('/classes/set');
    return setForm(page, classes);
  }, page.signal);
  return () => ready((draw) => draw(), notThere);
}

const withPosition = linePage(setPage);

/** @type {View} */
export default function set(page) {
  return page.params.sizes ? withPosition(page) : setPage(page);
}
