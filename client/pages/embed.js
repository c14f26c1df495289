// What another site frames: a match, a tournament or the channel, with nothing to press but links.

/** @import { Child } from '../ui/dom.js' */
import { GAMES, isKnown } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { session } from '../net/session.js';
import { createBroadcast, createProgramme } from '../panels/broadcast.js';
import { deadEnd } from '../panels/dead-end.js';
import { stage } from '../panels/stage.js';
import { FOR_EVER } from '../state/feed.js';
import { followLobby, lobby } from '../state/lobby.js';
import { followTournament } from '../state/tournaments.js';
import { h, mount } from '../ui/dom.js';
import { siteName } from '../ui/icons.js';
import { loading } from '../ui/parts.js';
import { readId } from './ids.js';
import { createScreen } from './tournaments/screen.js';

/** @type {(title: string, why: string) => Child} */
const nothing = (title, why) => deadEnd(title, why, false);

/** @param {string} id */
function match(id) {
  const broadcast = createBroadcast(id, FOR_EVER);
  return () => {
    if (broadcast.shown()) return h('div.whole-stage', null, stage(broadcast));
    const problem = broadcast.problem();
    return problem ? nothing(t('match.none'), problem) : loading();
  };
}

/** @param {string} id */
function tournament(id) {
  const contest = followTournament(id, FOR_EVER);
  const screen = createScreen(contest, FOR_EVER);
  return () => {
    const { view, problem } = contest;
    if (!view) return problem ? nothing(t('tournament.none'), problem) : loading();
    return view.kind in GAMES
      ? screen(view)
      : nothing(t('tournament.none'), t('match.unknown_game'));
  };
}

function channel() {
  followLobby(FOR_EVER);
  const best = () =>
    (lobby.latest?.live.filter(isKnown) ?? []).slice(0, 1).map(({ match }) => match);
  const programme = createProgramme(1, best, FOR_EVER);
  return () => {
    const [shown] = programme.showing();
    if (shown) return h('div.whole-stage', null, stage(shown));
    return lobby.latest && best().length === 0
      ? nothing(t('channel.quiet'), t('channel.waiting'))
      : loading();
  };
}

/** @param {string} path Such as `/match/ID`, which is also that of its page on the site. */
function subjectOf(path) {
  const [, kind, rest = ''] = path.split('/');
  if (kind === 'channel') return channel();
  const id = readId(rest);
  if (!id) return () => nothing(t('dead_end.nothing_here'), t('embed.bad_address'));
  return kind === 'match' ? match(id) : tournament(id);
}

/** @param {string} path */
export function showEmbedded(path) {
  const subject = subjectOf(path);
  mount(document.body, () =>
    h(
      'main.embedded',
      { 'data-shows': 'embedded' },
      subject(),
      h(
        'footer',
        null,
        h('span', { role: 'status' }, session.trouble),
        h('a', { href: `#${path}` }, t('embed.open', { site: siteName() })),
      ),
    ),
  );
}
