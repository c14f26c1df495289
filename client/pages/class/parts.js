// What the pages about classes share.

/** @import { ClassSummary } from '../../protocol.js' */
/** @import { MessageOf } from '../../net/socket.js' */
/** @import { Room } from '../../state/classroom.js' */
/** @import { Child } from '../../ui/dom.js' */

import { language, t } from '../../locales/catalogue.js';
import { alphabetically, day, isolated, moment } from '../../locales/format.js';
import { session } from '../../net/session.js';
import { accountPath } from '../../net/signed-out.js';
import { request } from '../../net/socket.js';
import { deadEnd } from '../../panels/dead-end.js';
import { andBack, doorOf } from '../../state/at-device.js';
import { questionPath } from '../../state/classroom.js';
import { forgetGuest, myClasses } from '../../state/pupils.js';
import { notifyFailure } from '../../ui/announce.js';
import { closeDialog, openDialog } from '../../ui/dialog.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { saveWorkbook } from '../../ui/download.js';
import { createForm, field } from '../../ui/forms.js';
import { icon } from '../../ui/icons.js';
import { button, card, link, loading } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';

await addStylesheet(new URL('../../styles/classes.css', import.meta.url));

const LONGEST_TITLE = 60;
const MINUTE_MS = 60_000;

/**
 * Sends a change, whose answer reaches the page as any news does.
 * @param {Parameters<typeof request>[0]} body
 */
export const change = (body) => request(body).catch(notifyFailure);

/**
 * In halves, to be read aloud.
 * @param {string} code
 */
export function shownCode(code) {
  const half = code.length / 2;
  return h('strong.class-code', { translate: 'no' }, `${code.slice(0, half)} ${code.slice(half)}`);
}

/**
 * @param {string} label
 * @param {Record<string, unknown>} [input]
 */
export function titleField(label, input) {
  return field(label, { name: 'title', maxlength: LONGEST_TITLE, autocomplete: 'off', ...input });
}

/**
 * @param {string} text A date field's value.
 * @returns {number} The end of that day here, or 0 for none.
 */
export const readDue = (text) => (text ? new Date(`${text}T23:59:59`).getTime() : 0);

/**
 * @param {number} at
 * @returns {string} That day here, as a date field's value.
 */
export function dateValue(at) {
  return new Date(at - new Date(at).getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 10);
}

/**
 * It has its time, unless that is the end of the reader's day.
 * @param {number | null} at
 */
export function dueWords(at) {
  if (at === null) return false;
  const isAtMidnight = new Date(at).getHours() === 23 && new Date(at).getMinutes() === 59;
  return t('assignment.due_on', { day: isAtMidnight ? day(at) : moment(at) });
}

/** @param {string | null} text A teacher's. */
export const instructionsCard = (text) => text && h('p.card.instructions', { dir: 'auto' }, text);

/**
 * In the order of every list, grid and export.
 * @template {{ name: string }} T
 * @param {T[]} pupils
 */
export function byName(pupils) {
  return [...pupils].sort((a, b) => alphabetically(a.name, b.name));
}

/**
 * @param {string} name The file's.
 * @param {{ class: string, assignment?: string }} about
 * @param {{ id: string, name: string }[]} pupils
 */
export function workbookButton(name, about, pupils) {
  async function save() {
    const order = byName(pupils).map(({ id }) => id);
    /** @type {MessageOf<'workbook'>} */
    const { data } = await request({ type: 'export_gradebook', ...about, order, lang: language() });
    saveWorkbook(
      name,
      Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)),
    );
  }
  return button(t('gradebook.download'), () => save().catch(notifyFailure), { icon: 'download' });
}

/**
 * The head of a page, under a link to the page above it.
 * @param {[label: string, path: string]} above
 * @param {string} title
 * @param {Child} lead
 * @param {...Child} actions
 */
export function classHead([label, path], title, lead, ...actions) {
  return h(
    'div.page-head.class-head',
    null,
    h(
      'div',
      null,
      h('a.above', { href: `#${path}` }, icon('back'), h('bdi', null, label)),
      h('h1', null, h('bdi', null, title)),
      lead && h('p.lead', null, lead),
    ),
    h('div.row', null, actions),
  );
}

/**
 * A row of a list, which leads to a page.
 * @param {string} path
 * @param {string} title
 * @param {Child} detail
 * @param {Child} [aside]
 */
export function linkRow(path, title, detail, aside) {
  const words = h('div', null, h('bdi.who', null, title), h('p.hint', null, detail));
  return h('li', { key: path }, h('a', { href: `#${path}` }, words, aside, icon('forward')));
}

/** @param {string | null} problem Null while the page is on its way. */
export function notThere(problem) {
  if (!problem) return loading();
  return deadEnd(t('classes.not_there'), problem, link(t('classes.title'), '/classes'));
}

/**
 * A button that asks before doing what cannot be undone.
 * @param {{ label: string, question: string, effect: string }} words
 * @param {() => Promise<unknown>} act
 */
export function finalButton({ label, question, effect }, act) {
  function ask() {
    const form = createForm(() => act().then(closeDialog));
    openDialog(question, () => form(label, h('p', null, effect), 'danger'));
  }
  return button(label, ask, { key: label, look: 'quiet' });
}

/** A guest's classes last only as long as this browser's storage. */
export function accountAdvice() {
  return (
    session.me &&
    !session.me.account &&
    h(
      'div.card.class-notice',
      null,
      h('p', null, t('classes.guest_warning')),
      link(t('classes.make_account'), `${accountPath()}&new=1`),
    )
  );
}

/**
 * Hands the tab to another pupil.
 * @param {ClassSummary} summary
 * @param {string} [assignment]
 */
export function notMeLink(summary, assignment) {
  const { you } = summary;
  const path = `${doorOf(summary, assignment)}?other`;
  return you && link(t('door.not_me', { name: isolated(you.name) }), path, { icon: 'people' });
}

/**
 * Takes a pupil off a device that is not theirs. An account signs out instead.
 * @param {ClassSummary} summary
 * @param {{ name: string, code: string }} pupil
 */
function forgetButton(summary, { name, code }) {
  const words = {
    label: t('door.forget'),
    question: t('door.forget_question', { name: isolated(name) }),
    effect: t('door.forget_effect', { code }),
  };
  return finalButton(words, async () => {
    // No code brings a guest's own classes back.
    if ((await myClasses()).some(({ teaching }) => teaching)) {
      throw new Error(t('door.forget_teacher'));
    }
    forgetGuest();
    navigate(doorOf(summary), { replace: true });
  });
}

/** @param {ClassSummary} summary */
export function ownCode(summary) {
  const { you } = summary;
  return (
    you &&
    card(
      t('door.personal_code'),
      h(
        'details',
        null,
        h('summary', null, t('door.personal_code')),
        shownCode(you.code),
        h('p.hint', null, t('door.keep_code')),
      ),
      !session.me?.account && forgetButton(summary, you),
    )
  );
}

/**
 * @param {string} id The class's.
 * @param {{ id: string, name: string }} pupil
 */
export const pupilLink = (id, pupil) =>
  h('a', { href: `#/class/${id}/pupil/${pupil.id}` }, h('bdi', null, pupil.name));

/** @param {Room | null} room */
export function questionNotice(room) {
  return (
    room?.view &&
    room.question() &&
    h(
      'div.card.class-notice.is-lit',
      { role: 'status' },
      h('p', null, room.view.teaching ? t('question.is_open') : t('question.is_asked')),
      link(t('question.go'), andBack(questionPath(room.view.class)), { look: 'primary' }),
    )
  );
}
