// Each pupil's personal code, on a slip to print and cut out.

/** @import { View } from '../../ui/router.js' */
import { t } from '../../locales/catalogue.js';
import { createQr, isLoopback, listenCommand } from '../../panels/share.js';
import { followClass } from '../../state/classroom.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { button, stressed } from '../../ui/parts.js';
import { addressOf } from '../../ui/router.js';
import { readId } from '../ids.js';
import { classHead, doorPath, notThere, shownCode } from './parts.js';
import { byName } from './roster.js';

await addStylesheet(new URL('../../styles/class-slips.css', import.meta.url));

/** @type {View} */
export default function slips(page) {
  page.title = t('roster.codes');
  const room = followClass(readId(page.params.id ?? '') ?? '', page.signal);
  const qr = createQr();
  const site = new URL('.', location.href).href;
  return () => {
    const { view, problem } = room;
    if (!view?.teaching) return notThere(view ? t('error.not_teacher') : problem);
    return [
      classHead(
        [view.title, `/class/${view.class}`],
        t('roster.codes'),
        t('roster.codes_lead'),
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
        byName(view.pupils).map(({ id, name, code }) =>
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
