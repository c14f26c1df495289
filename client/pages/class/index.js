// The classes that one teaches or is in, and the ways to another.

/** @import { ClassSummary } from '../../protocol.js' */
/** @import { MessageOf } from '../../net/socket.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { facts, isolated } from '../../locales/format.js';
import { session } from '../../net/session.js';
import { accountPath } from '../../net/signed-out.js';
import { request } from '../../net/socket.js';
import { createCodeBox } from '../../panels/join-code.js';
import { doorPath } from '../../state/at-device.js';
import { fetched } from '../../state/loading.js';
import { knownPupils, myClasses, reviewPupils } from '../../state/pupils.js';
import { randomKey } from '../../state/starting.js';
import { h } from '../../ui/dom.js';
import { createForm } from '../../ui/forms.js';
import { card, empty, link, pageHead, section } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';
import { accountAdvice, linkRow, titleField } from './parts.js';

/**
 * @param {string} title
 * @param {Child[]} rows
 */
function list(title, rows) {
  return rows.length > 0 && section(title, null, h('ul.card.rows.history', null, rows));
}

/** @param {ClassSummary} summary */
function classRow({ class: id, title, teaching, open, archived, you }) {
  const detail = teaching
    ? facts(t('classes.you_teach'), !open && !archived && t('classes.closed'))
    : isolated(you?.name ?? '');
  return linkRow(`/class/${id}`, title, detail);
}

/**
 * Classes that only this device's other players are in.
 * @param {ClassSummary[]} own
 */
function othersRows(own) {
  const others = knownPupils().filter((pupil) => !own.some((each) => each.class === pupil.class));
  return [...new Map(others.map((pupil) => [pupil.class, pupil.title]))].flatMap(([id, title]) => {
    const names = others.filter((pupil) => pupil.class === id).map(({ name }) => isolated(name));
    return id && title ? [linkRow(doorPath(id), title, facts(...names))] : [];
  });
}

/** @param {ClassSummary[]} own */
function lists(own) {
  const [current, archived] = [false, true].map((is) => own.filter((each) => each.archived === is));
  return [
    own.some(({ teaching }) => teaching) && accountAdvice(),
    list(t('classes.yours'), current?.map(classRow) ?? []) ||
      section(t('classes.yours'), null, empty(t('classes.none'))),
    list(t('classes.on_device'), othersRows(own)),
    list(t('classes.archived'), archived?.map(classRow) ?? []),
  ];
}

/** @type {View} */
export default function classes(page) {
  page.title = t('classes.title');
  const own = fetched(() => reviewPupils().then(myClasses), page.signal);
  const codeBox = createCodeBox(page.signal);
  const key = randomKey();
  const form = createForm(async (read) => {
    /** @type {MessageOf<'class'>} */
    const made = await request({ type: 'open_class', title: read('title'), key });
    if (!page.signal.aborted) navigate(`/class/${made.class}`);
  });
  return () => [
    pageHead(t('classes.title'), t('classes.lead')),
    h(
      'div.classroom',
      null,
      h('div', null, own(lists)),
      h(
        'div.class-side',
        null,
        card(t('classes.join'), h('h2', null, t('classes.join')), codeBox()),
        card(
          t('classes.teach'),
          h('h2', null, t('classes.teach')),
          form(t('classes.create'), titleField(t('classes.name'))),
          !session.me?.account && link(t('classes.sign_in'), accountPath(), { look: 'quiet' }),
        ),
      ),
    ),
  ];
}
