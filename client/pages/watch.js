/** @import { View } from '../ui/router.js' */
import { isKnown } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { exhibitionButton } from '../panels/exhibition.js';
import { createHistory, publicPages } from '../panels/history.js';
import { wall } from '../panels/wall.js';
import { persist } from '../state/loading.js';
import { followLobby, lobby } from '../state/lobby.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { empty, loading, pageHead, section } from '../ui/parts.js';

/** @type {View} */
export default function watch(page) {
  page.title = t('watch.title');
  followLobby(page.signal);
  const pages = publicPages({ limit: '10' });
  const finished = createHistory((cursor) => persist(() => pages(cursor), page.signal));
  return () => {
    const live = lobby.latest?.live.filter(isKnown);
    return [
      pageHead(
        t('watch.title'),
        t('watch.lead'),
        h('a.button.primary', { href: '#/channel' }, icon('eye'), t('watch.channel')),
        exhibitionButton(),
      ),
      section(t('watch.live'), null, live ? wall(live) || empty(t('watch.nobody')) : loading()),
      section(t('watch.finished'), null, finished()),
    ];
  };
}
