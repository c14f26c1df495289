// The teacher's list of pupils.

/** @import { ClassView, Pupil } from '../../protocol.js' */
/** @import { Live } from '../../state/feed.js' */
import { inTurn, t } from '../../locales/catalogue.js';
import { isolated } from '../../locales/format.js';
import { request } from '../../net/socket.js';
import { notify } from '../../ui/announce.js';
import { closeDialog, openDialog } from '../../ui/dialog.js';
import { h } from '../../ui/dom.js';
import { createForm, field } from '../../ui/forms.js';
import { button, empty, link, section } from '../../ui/parts.js';
import { byName, finalButton, shownCode } from './parts.js';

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
    link(t('gradebook.their_work'), `/class/${id}/pupil/${pupil}`, { icon: 'book' }),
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
export function roster(room, { class: id, pupils, archived }) {
  const entry = (/** @type {Pupil} */ pupil) =>
    h(
      'li',
      { key: pupil.id },
      button(isolated(pupil.name), () => openPupil(room, id, pupil), { 'aria-haspopup': 'dialog' }),
    );
  const here = byName(pupils.filter((pupil) => pupil.has_come));
  const absent = byName(pupils.filter((pupil) => !pupil.has_come));
  return section(
    t('class.pupils'),
    h(
      'div.row',
      null,
      pupils.length > 0 && link(t('roster.print'), `/class/${id}/codes`, { look: 'quiet' }),
      !archived && link(t('roster.add'), `/class/${id}/roster`, { icon: 'plus' }),
    ),
    pupils.length === 0
      ? empty(t('roster.empty'))
      : [
          h(
            'p.hint',
            { role: 'status' },
            inTurn(
              t('roster.count', { count: pupils.length }),
              absent.length > 0 && t('roster.absent_count', { count: absent.length }),
            ),
          ),
          here.length > 0 && h('ul.roster', null, here.map(entry)),
          absent.length > 0 && [
            h('h3.eyebrow', null, t('roster.absent')),
            h('ul.roster.is-absent', { 'aria-label': t('roster.absent') }, absent.map(entry)),
          ],
        ],
  );
}
