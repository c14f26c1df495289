// The teacher's list of pupils.

/** @import { ClassView, Pupil } from '../../protocol.js' */
/** @import { Live } from '../../state/feed.js' */
import { t } from '../../locales/catalogue.js';
import { alphabetically, isolated } from '../../locales/format.js';
import { request } from '../../net/socket.js';
import { notify } from '../../ui/announce.js';
import { closeDialog, openDialog } from '../../ui/dialog.js';
import { h } from '../../ui/dom.js';
import { createForm, field } from '../../ui/forms.js';
import { button, empty, link, section } from '../../ui/parts.js';
import { finalButton, shownCode } from './parts.js';

/**
 * @template {{ name: string }} T
 * @param {T[]} pupils
 */
export function byName(pupils) {
  return [...pupils].sort((a, b) => alphabetically(a.name, b.name));
}

/**
 * A code is shown only here, one at a time, since the class's page may be on a projector.
 * @param {Live<ClassView>} room
 * @param {string} id The class's.
 * @param {Pupil} pupil
 */
function openPupil(room, id, { id: pupil, name }) {
  const about = { class: id, pupil };
  const current = () => room.view?.pupils.find((each) => each.id === pupil);
  const form = createForm(async (read) => {
    await request({ type: 'change_pupil', ...about, name: read('name') });
    closeDialog();
  });
  const renewal = {
    label: t('roster.renew'),
    question: t('roster.renew_question', { name: isolated(name) }),
    effect: t('roster.renew_effect'),
  };
  const removal = {
    label: t('roster.remove'),
    question: t('roster.remove_question', { name: isolated(name) }),
    effect: t('roster.remove_effect'),
  };
  async function renew() {
    await request({ type: 'change_pupil', ...about, new_code: true });
    notify(t('roster.renewed', { name: isolated(name), code: current()?.code ?? '' }));
  }
  const draw = () => [
    h('p', null, t('roster.code'), shownCode(current()?.code ?? '')),
    form(t('roster.rename'), field(t('roster.name'), { name: 'name', value: name }), ''),
    h(
      'div.row',
      null,
      finalButton(renewal, renew),
      finalButton(removal, () => request({ type: 'remove_pupil', ...about })),
    ),
  ];
  openDialog(isolated(name), draw, () => current() !== undefined);
}

/**
 * @param {Live<ClassView>} room
 * @param {ClassView} view
 */
export function roster(room, { class: id, pupils }) {
  const entry = (/** @type {Pupil} */ pupil) =>
    h(
      'li',
      { key: pupil.id },
      button(isolated(pupil.name), () => openPupil(room, id, pupil), { 'aria-haspopup': 'dialog' }),
    );
  return section(
    t('class.pupils'),
    pupils.length > 0 && link(t('roster.print'), `/class/${id}/codes`, { look: 'quiet' }),
    pupils.length === 0
      ? empty(t('roster.nobody'))
      : [
          h('p.hint', { role: 'status' }, t('roster.count', { count: pupils.length })),
          h('ul.roster', null, byName(pupils).map(entry)),
        ],
  );
}
