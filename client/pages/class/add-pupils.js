// A class's roster: paste the names, look them over, and add them.

/** @import { ClassView } from '../../protocol.js' */
/** @import { MessageOf } from '../../net/socket.js' */
/** @import { View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { facts, isolated } from '../../locales/format.js';
import { Refusal } from '../../net/refusal.js';
import { request } from '../../net/socket.js';
import { followClass } from '../../state/classroom.js';
import { randomKey } from '../../state/starting.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { checkbox, createForm } from '../../ui/forms.js';
import { card, iconButton } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';
import { readId } from '../ids.js';
import { classHead, notThere } from './parts.js';
import { readNames, spelling } from './pasted-names.js';

await addStylesheet(new URL('../../styles/class-roster.css', import.meta.url));

const MOST_PUPILS = 500;

/** @typedef {{ key: number, name: string, refusal?: string }} Entry */
/** @typedef {{ target: HTMLInputElement }} Input */

/** @type {View} */
export default function addPupils(page) {
  page.title = t('roster.add');
  page.holdsWork = true;
  const id = readId(page.params.id ?? '') ?? '';
  const room = followClass(id, page.signal);
  const key = randomKey();
  /** @type {Entry[]} */
  let entries = [];
  let [text, read] = ['', readNames('')];

  /**
   * @param {string} pasted
   * @param {number[]} [columns] Those that the teacher has ticked.
   */
  function take(pasted, columns) {
    [text, read] = [pasted, readNames(pasted, columns)];
    entries = read.names.map((name, key) => ({ key, name }));
  }

  /** A register has more than names in it, and some of that must not be printed on a slip. */
  function columnChoice() {
    const boxes = read.samples.map(([column, sample]) => {
      const others = read.columns.filter((other) => other !== column);
      return checkbox(sample, read.columns.includes(column), (isOn) =>
        take(text, isOn ? [...others, column] : others),
      );
    });
    return (
      boxes.length > 1 &&
      h(
        'fieldset.tick-list',
        null,
        h('legend', null, t('roster.columns')),
        h('div.row', null, boxes),
      )
    );
  }

  /** Each entry, with whether it is a pupil already and whether another entry has its name. */
  function review() {
    const known = new Set(room.view?.pupils.map(({ name }) => spelling(name)));
    const names = entries.map(({ name }) => spelling(name));
    return entries.map((entry, index) => {
      const own = names[index] ?? '';
      const isTwin = own !== '' && names.indexOf(own) !== names.lastIndexOf(own);
      return { entry, isTwin, isKnown: known.has(own), isNew: own !== '' && !known.has(own) };
    });
  }

  const form = createForm(async (_, element) => {
    const all = review();
    const twin = all.findIndex(({ isTwin }) => isTwin);
    if (twin >= 0) {
      element.querySelectorAll('input')[twin]?.focus();
      throw new Error(t('roster.mend_twins'));
    }
    const added = all.filter(({ isNew }) => isNew).map(({ entry }) => entry);
    const names = added.map(({ name }) => name);
    const before = room.view?.pupils ?? [];
    /** @type {Promise<MessageOf<'class'>>} */
    const sent = request({ type: 'add_pupils', class: id, names, key });
    const { pupils } = await sent.catch((error) => {
      const entry = error instanceof Refusal && added[error.index ?? -1];
      if (!entry) throw error;
      entry.refusal = error.message;
      element.querySelectorAll('input')[entries.indexOf(entry)]?.focus();
      throw new Error(t('roster.mend_name', { name: isolated(entry.name) }));
    });
    const fresh = pupils.filter((pupil) => !before.some((old) => old.id === pupil.id));
    const only =
      before.length > 0 && fresh.length > 0 ? `?only=${fresh.map((own) => own.id).join('.')}` : '';
    if (!page.signal.aborted) navigate(`/class/${id}/codes${only}`, { replace: true });
  });

  /**
   * @param {ReturnType<typeof review>[number]} reviewed
   * @param {number} index
   */
  function row({ entry, isTwin, isKnown }, index) {
    const fault = entry.refusal ?? (isTwin && t('roster.twin'));
    const oninput = (/** @type {Input} */ { target }) =>
      Object.assign(entry, { name: target.value, refusal: undefined });
    const drop = () => {
      entries = entries.filter((other) => other !== entry);
    };
    return h(
      'li',
      { key: entry.key },
      h('input', {
        value: entry.name,
        oninput,
        dir: 'auto',
        autocomplete: 'off',
        'aria-label': t('roster.name_number', { number: index + 1 }),
        'aria-invalid': Boolean(fault),
      }),
      iconButton('close', t('roster.leave_out', { name: isolated(entry.name) }), drop),
      fault ? h('p.problem', null, fault) : isKnown && h('p.hint', null, t('roster.known')),
    );
  }

  /** @param {ClassView} view */
  function preview({ open }) {
    if (entries.length > MOST_PUPILS)
      return h('p.problem', { role: 'alert' }, t('error.too_many_pupils', { most: MOST_PUPILS }));
    const all = review();
    const count = all.filter(({ isNew }) => isNew).length;
    return card(
      t('roster.check'),
      h('h2', null, t('roster.check')),
      h(
        'p.hint',
        { role: 'status' },
        facts(
          t('roster.new_count', { count }),
          read.skipped.length > 0 &&
            t('roster.skipped', { heading: isolated(read.skipped.join(' ')) }),
        ),
      ),
      form(t('roster.add_these'), [
        h('ol.pasted', null, all.map(row)),
        open && h('p.hint', null, t('roster.closes')),
      ]),
    );
  }

  return () => {
    const { view, problem } = room;
    if (!view?.teaching) return notThere(view ? t('error.not_teacher') : problem);
    return [
      classHead([view.title, `/class/${id}`], t('roster.add'), t('roster.add_lead')),
      h(
        'div.pasting',
        null,
        h(
          'label.field',
          null,
          t('roster.paste'),
          h('textarea', {
            rows: 8,
            spellcheck: 'false',
            dir: 'auto',
            oninput: (/** @type {Input} */ { target }) => take(target.value),
          }),
        ),
        columnChoice(),
        entries.length > 0 && preview(view),
      ),
    ];
  };
}
