/** @import { View } from '../ui/router.js' */
import { exhibitionButton } from '../panels/exhibition.js';
import { createHistory, publicPages } from '../panels/history.js';
import { wall } from '../panels/wall.js';
import { followLobby, lobby } from '../state/lobby.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { empty, loading, pageHead, section } from '../ui/parts.js';

/** @type {View} */
export default function watch(page) {
  page.title = 'Watch';
  followLobby(page.signal);
  const finished = createHistory(publicPages({ limit: '10' }));
  return () => {
    const live = lobby.latest?.live;
    return [
      pageHead(
        'Watch',
        'Every public match as it is played. The channel picks the best one for you.',
        h('a.button.primary', { href: '#/channel' }, icon('eye'), 'Watch the channel'),
        exhibitionButton(),
      ),
      section(
        'Live now',
        null,
        live ? wall(live) || empty('Nobody is playing in public just now.') : loading(),
      ),
      section('Just finished', null, finished()),
    ];
  };
}
