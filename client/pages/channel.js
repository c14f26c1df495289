// Follows the best live match, and moves on when it ends.

/** @import { View } from '../ui/router.js' */
import { isKnown } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { listen } from '../net/socket.js';
import { deadEnd } from '../panels/dead-end.js';
import { exhibitionButton } from '../panels/exhibition.js';
import { createTable } from '../panels/table/index.js';
import { followLobby, lobby } from '../state/lobby.js';
import { h, redraw } from '../ui/dom.js';
import { loading } from '../ui/parts.js';

/** How long a match stays on once it has ended or been deserted. */
const LINGER_MS = 5000;

/** @type {View} */
export default function channel(page) {
  /** @type {(ReturnType<typeof createTable> & { off: AbortController }) | null} */
  let showing = null;
  let liveAt = 0;

  /** @param {string} id */
  function tuneTo(id) {
    showing?.off.abort();
    const off = new AbortController();
    showing = { ...createTable(id, page, off.signal), off };
    liveAt = performance.now();
    redraw();
  }

  function choose() {
    const live = lobby.latest?.live.filter(isKnown) ?? [];
    const match = showing?.followed.match;
    if (match?.rematch.next) return tuneTo(match.rematch.next);
    if (match?.status === 'playing' && match.presence.seats.every(Boolean))
      liveAt = performance.now();
    if (showing && performance.now() - liveAt < LINGER_MS) return;
    const best = live.find(({ match: id }) => id !== showing?.followed.id);
    if (best) tuneTo(best.match);
  }

  const timer = setInterval(choose, 500);
  followLobby(page.signal);
  listen(({ type }) => type === 'lobby' && choose(), page.signal);
  page.signal.addEventListener('abort', () => {
    clearInterval(timer);
    showing?.off.abort();
  });
  page.title = t('channel.title');

  return () => {
    if (!showing) {
      const explanation = t('channel.waiting');
      return lobby.latest
        ? deadEnd(t('channel.quiet'), explanation, exhibitionButton())
        : loading();
    }
    const isOver = showing.followed.match?.result;
    return [
      h(
        'p.on-air',
        null,
        h('strong.eyebrow', null, t('channel.title')),
        isOver ? t('channel.next') : t('channel.best'),
        h('a', { href: `#/match/${showing.followed.id}` }, t('channel.stay')),
      ),
      showing.draw(),
    ];
  };
}
