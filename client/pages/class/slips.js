// Each pupil's personal code, on a slip to print and cut out.

/** @import { View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { addressOf, createQr, isLoopback, listenCommand, sharedRoot } from '../../panels/share.js';
import { doorPath } from '../../state/at-device.js';
import { followClass } from '../../state/classroom.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { checkbox } from '../../ui/forms.js';
import { button, stressed } from '../../ui/parts.js';
import { readId } from '../ids.js';
import { byName, classHead, notThere, shownCode } from './parts.js';

await addStylesheet(new URL('../../styles/class-slips.css', import.meta.url));

/** @type {View} */
export default function slips(page) {
  page.title = t('roster.codes');
  const room = followClass(readId(page.params.id ?? '') ?? '', page.signal);
  const qr = createQr();
  /** Those who have just been added to a class whose others have their slips. */
  const only = page.query.get('only')?.split('.');
  let isForAll = true;
  const site = sharedRoot();
  return () => {
    const { view, problem } = room;
    if (!view?.teaching) return notThere(view ? t('error.not_teacher') : problem);
    const pupils = view.pupils.filter(({ id }) => only?.includes(id) ?? true);
    const absent = pupils.filter((pupil) => !pupil.has_come);
    const isMixed = absent.length > 0 && absent.length < pupils.length;
    return [
      classHead(
        [view.title, `/class/${view.class}`],
        t('roster.codes'),
        t('roster.codes_lead'),
        isMixed &&
          checkbox(t('roster.only_absent'), !isForAll, (isOn) => {
            isForAll = !isOn;
          }),
        button(t('roster.print_now'), () => print(), { look: 'primary' }),
      ),
      isLoopback() &&
        h(
          'div.card.slips-warning',
          null,
          h('p', null, stressed(t('share.only_here'))),
          listenCommand(),
        ),
      h(
        'ul.slips',
        { 'data-shows': 'slips' },
        byName(isForAll || !isMixed ? pupils : absent).map(({ id, name, code }) =>
          h(
            'li',
            { key: id },
            h(
              'div',
              null,
              h('h2', null, h('bdi', null, name)),
              h('bdi', null, view.title),
              shownCode(code),
              h('p.hint', null, t('roster.slip', { site })),
            ),
            qr(addressOf(doorPath(code))),
          ),
        ),
      ),
    ];
  };
}
