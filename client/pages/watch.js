/** @import { View } from '../ui/router.js' */
import { isKnown } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { listen } from '../net/socket.js';
import { createProgramme } from '../panels/broadcast.js';
import { exhibitionButton } from '../panels/exhibition.js';
import { createHistory, publicPages } from '../panels/history.js';
import { isSeatedAt } from '../panels/players.js';
import { stage } from '../panels/stage.js';
import { wall } from '../panels/wall.js';
import { persist } from '../state/loading.js';
import { followLobby, lobby } from '../state/lobby.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { empty, loading, pageHead, section } from '../ui/parts.js';

const REFRESH_MS = 3000;
/** Each of these is followed move by move. The rest are as the lobby has them. */
const MOST_STAGED = 8;

const liveMatches = () => lobby.latest?.live.filter(isKnown) ?? [];
/** Following one's own would count as being there. */
const othersLive = () => liveMatches().filter((match) => !isSeatedAt(match));

/**
 * The latest results. They keep up with the lobby until the reader turns to older ones.
 * @param {AbortSignal} signal
 */
function createResults(signal) {
  const pages = publicPages({ limit: '10' });
  let isReadingOn = false;
  let isLoading = false;
  /** The lobby's `last_finished` that the list is known to cover. @type {string | undefined} */
  let covered;

  /** @param {string | null} cursor */
  async function load(cursor) {
    isReadingOn ||= cursor !== null;
    isLoading = true;
    const page = await persist(() => pages(cursor), signal).finally(() => {
      isLoading = false;
    });
    covered ??= page.matches[0]?.match;
    return page;
  }
  let list = createHistory(load);

  async function refresh() {
    const latest = lobby.latest?.last_finished;
    if (!latest || latest === covered || isLoading || isReadingOn) return;
    const first = await load(null).catch(() => null);
    if (!first || isReadingOn) return;
    covered = latest;
    list = createHistory(async (cursor) => (cursor ? load(cursor) : first));
  }

  const timer = setInterval(refresh, REFRESH_MS);
  signal.addEventListener('abort', () => clearInterval(timer));
  return () => list();
}

/** @type {View} */
export default function watch(page) {
  page.title = t('watch.title');
  followLobby(page.signal);
  const finished = createResults(page.signal);
  const programme = createProgramme(
    MOST_STAGED,
    () => othersLive().map(({ match }) => match),
    page.signal,
  );
  listen(({ type }) => type.startsWith('lobby') && programme.update(), page.signal);

  function live() {
    const staged = programme.showing();
    const rest = liveMatches().filter(({ match }) => !staged.some((each) => each.has(match)));
    if (staged.length + rest.length === 0) return empty(t('watch.nobody'));
    const stages = staged.map((each) => h('li', { key: each.id }, stage(each)));
    return [staged.length > 0 && h('ul.stages', null, stages), wall(rest)];
  }

  return () => {
    return [
      pageHead(
        t('watch.title'),
        t('watch.lead'),
        h('a.button.primary', { href: '#/channel' }, icon('eye'), t('watch.channel')),
        exhibitionButton(),
      ),
      section(t('watch.live'), null, lobby.latest ? live() : loading()),
      section(t('watch.finished'), null, finished()),
    ];
  };
}
