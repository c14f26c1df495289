// Where a class's link, an assignment's or a code leads: who has come?

/** @import { ClassSummary, ClassView } from '../../protocol.js' */
/** @import { MessageOf } from '../../net/socket.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { Page, View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { isolated } from '../../locales/format.js';
import { isSecondGuest, session } from '../../net/session.js';
import { accountPath } from '../../net/signed-out.js';
import { request } from '../../net/socket.js';
import { fetched } from '../../state/loading.js';
import {
  comeBack,
  confirmPupil,
  enrol,
  knownPupils,
  myClasses,
  notePupil,
  readCode,
  reviewPupils,
  switchTo,
} from '../../state/pupils.js';
import { notifyFailure } from '../../ui/announce.js';
import { h, redraw } from '../../ui/dom.js';
import { checkbox, createForm, field } from '../../ui/forms.js';
import { button, card, link, loading } from '../../ui/parts.js';
import { navigate, nextOf } from '../../ui/router.js';
import { oneAtATime } from '../../ui/taps.js';
import { readId } from '../ids.js';
import { notThere, shownCode } from './parts.js';

const PERSONAL_CODE_LENGTH = 8;

/**
 * @param {string} label
 * @param {string} name
 */
const codeField = (label, name) =>
  field(label, { name, autocomplete: 'off', autocapitalize: 'characters', spellcheck: 'false' });

/**
 * @param {{ name: string, title?: string }} person
 * @param {(isThem: boolean) => unknown} answer
 */
function question({ name, title }, answer) {
  const words = title
    ? t('door.are_you_also', { name: isolated(name), title: isolated(title) })
    : t('door.are_you', { name: isolated(name) });
  return card(
    words,
    h('h2', null, words),
    button(t('door.yes'), () => answer(true), { look: 'primary' }),
    button(t('door.no'), () => answer(false)),
  );
}

/**
 * @param {Page} page
 * @param {ClassView} view
 * @param {ClassSummary[]} own The classes of this tab's player.
 * @param {(code: string) => Promise<ClassView>} enter Takes a personal code.
 */
function door(page, view, own, enter) {
  page.title = view.title;
  const assignment = readId(page.params.assignment ?? '');
  const inside =
    nextOf(page) ?? (assignment ? `/assignment/${assignment}` : `/class/${view.class}`);
  /** The latest first. An account's is not kept on the device. */
  function pupilsHere() {
    const known = knownPupils().filter((pupil) => pupil.class === view.class);
    return view.you && !known.some(({ id }) => id === view.you?.id) ? [view.you, ...known] : known;
  }
  const usual = pupilsHere()[0];
  let isAsking = usual !== undefined && !view.teaching && !page.query.has('other');
  /** Who this tab's player is elsewhere. They may be the one who is joining. */
  const owner = session.me?.account ? session.me.name : own.find(({ you }) => you)?.you?.name;
  const isOpen = view.open && !view.archived;
  const isFree = !view.you && !view.teaching;
  /** Null until they have said. A pupil who overlooked it would become two players. */
  let isOwner = /** @type {boolean | null} */ (null);
  /** @type {ClassView | null} */
  let enrolled = null;

  /** @param {ClassSummary} joined A personal code may be for another class. */
  function goIn(joined) {
    const path = joined.class === view.class ? inside : `/class/${joined.class}`;
    if (!page.signal.aborted) navigate(path, { replace: true });
  }

  const choose = oneAtATime(async (/** @type {{ id: string, code?: string }} */ { id, code }) => {
    if (id === view.you?.id) {
      confirmPupil(view);
      return goIn(view);
    }
    await enter(code ?? '').then(goIn, (error) => {
      isAsking = false;
      notifyFailure(error);
    });
  });
  const nameForm = createForm(async (read) => {
    enrolled = await enrol(
      view.code ?? readCode(read('class')),
      read('name'),
      isFree && (owner ? isOwner === true : !own.length),
    );
  });
  const codeForm = createForm(async (read) => goIn(await enter(readCode(read('code')))));

  function leaveTab() {
    switchTo(null);
    goIn(view);
  }

  function known() {
    const pupils = pupilsHere();
    const choices = pupils.map((pupil) =>
      button(isolated(pupil.name), () => choose(pupil), { key: pupil.id, icon: 'person' }),
    );
    return (
      pupils.length > 0 &&
      card(t('door.known'), h('h2', null, t('door.known')), h('div.row', null, choices))
    );
  }

  const newcomer = () =>
    card(
      t('door.new'),
      h('h2', null, t('door.new')),
      nameForm(t('door.join'), [
        !view.code && codeField(t('classes.code'), 'class'),
        field(t('class.your_name'), { name: 'name', autocomplete: 'off', enterkeyhint: 'go' }),
        isFree &&
          owner &&
          checkbox(t('door.i_am', { name: isolated(owner) }), isOwner === true, (isOn) => {
            isOwner = isOn;
          }),
      ]),
    );

  const returner = () =>
    card(
      t('door.returning'),
      h('h2', null, isOpen ? t('door.returning') : t('door.have_code')),
      !isOpen && h('p', null, view.archived ? t('error.class_archived') : t('door.codes_only')),
      codeForm(
        isOpen ? t('door.come_back') : t('door.continue'),
        codeField(t('door.personal_code'), 'code'),
        isOpen ? '' : 'primary',
      ),
    );

  /** @param {ClassView} joined */
  const welcome = (joined) =>
    joined.you &&
    card(
      t('door.personal_code'),
      h('h2', null, t('door.welcome', { name: isolated(joined.you.name) })),
      h('p', { role: 'status' }, t('door.personal_code'), shownCode(joined.you.code)),
      h('p', null, t('door.keep_code')),
      button(t('door.continue'), () => goIn(joined), {
        look: 'primary',
        drawn: (/** @type {HTMLElement} */ element, /** @type {boolean} */ isNew) =>
          isNew && element.focus(),
      }),
    );

  function cards() {
    if (enrolled) return welcome(enrolled);
    if (isAsking && usual) {
      return question({ name: usual.name }, (isThem) => {
        if (isThem) return choose(usual);
        isAsking = false;
      });
    }
    if (isFree && owner && !usual && isOwner === null && isOpen) {
      return question({ name: owner }, (isThem) => {
        isOwner = isThem;
      });
    }
    return [
      view.teaching &&
        card(
          t('classes.you_teach'),
          h('p', null, t('door.teacher_here')),
          link(t('door.as_teacher'), inside, { look: 'primary' }),
        ),
      known(),
      isOpen && newcomer(),
      returner(),
      isSecondGuest()
        ? button(t('account.usual_player'), leaveTab, { look: 'quiet' })
        : !session.me?.account &&
          !view.teaching &&
          link(t('door.sign_in'), accountPath(inside), { look: 'quiet' }),
    ];
  }

  return () => h('div.class-door', null, h('h1', null, h('bdi', null, view.title)), cards());
}

/** @type {View} */
export default function doorPage(page) {
  page.title = t('classes.join');
  const named = page.params.code ?? '';
  const code = readId(named) ?? readCode(named).replace(/%[\dA-F]{2}|\W/g, '');
  /** Asked while a personal code waits to be taken. @type {(() => Child) | null} */
  let pending = null;
  const enter = (/** @type {string} */ personal) =>
    comeBack(personal, (self) =>
      new Promise((answer) => {
        pending = () => question(self, answer);
        redraw();
      }).finally(() => {
        pending = null;
      }),
    );
  const ready = fetched(async () => {
    if (code.length === PERSONAL_CODE_LENGTH) {
      const joined = await enter(code);
      if (!page.signal.aborted) navigate(`/class/${joined.class}`, { replace: true });
      return loading;
    }
    const reviewed = reviewPupils();
    /** @type {Promise<MessageOf<'class'>>} */
    const asked = request({ type: 'class', class: code });
    const [known, view, own] = await Promise.all([reviewed, asked, myClasses()]);
    notePupil(view);
    // A device that one of its pupils has joined on has been given the code.
    const given = view.code ?? known.find((each) => each.class === view.class)?.code ?? null;
    return door(page, { ...view, code: given }, own, enter);
  }, page.signal);
  return () =>
    pending
      ? h('div.class-door', null, h('h1', null, t('door.who')), pending())
      : ready((draw) => draw(), notThere);
}
