/** @import { Kind, MatchView } from '../protocol.js' */
/** @import { View } from '../ui/router.js' */
import { FIRST_KIND, GAMES, isKnown, KINDS } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { keepFresh, listen, tell } from '../net/socket.js';
import { openCustomMatch } from '../panels/custom-match.js';
import { exhibitionButton } from '../panels/exhibition.js';
import { gameBox, rulesPicture } from '../panels/game-box.js';
import { openList, quickPairing } from '../panels/pairing.js';
import { wall } from '../panels/wall.js';
import { followLobby, lobby } from '../state/lobby.js';
import { isMyTurn } from '../state/matches.js';
import { startMatch } from '../state/starting.js';
import { h } from '../ui/dom.js';
import { button, empty, loading, section, stressed } from '../ui/parts.js';

/** One's own matches are asked for, since following them would count as being present at them. */
const OWN_MATCHES_EVERY_MS = 5000;
const HIDDEN_SLOWDOWN = 6;
const LIVE_SHOWN = 4;

/** @param {Kind} kind */
function playBox(kind) {
  const game = { kind };
  return gameBox(
    kind,
    { eyebrow: t('home.for_two'), motto: GAMES[kind].motto(), figure: rulesPicture(kind) },
    h('p', null, GAMES[kind].explanation()),
    h(
      'div.ways',
      null,
      button(t('home.play_the_bot'), () => startMatch({ game, bot: 'easy' }), {
        look: 'primary',
        icon: 'bot',
      }),
      button(t('home.invite'), () => startMatch({ game, private: true }), { icon: 'link' }),
      button(t('home.custom'), () => openCustomMatch(kind, 'friend'), {
        look: 'quiet',
        icon: 'sliders',
      }),
    ),
    h(
      'div.study-links',
      null,
      h('a', { href: `#/play/${kind}` }, t('home.choose_level')),
      h('a', { href: `#/learn/${kind}` }, t('lesson.link')),
      h('a', { href: `#/puzzles/${kind}/daily` }, t('home.daily_puzzle')),
      h('a', { href: `#/local/${kind}` }, t('home.local')),
    ),
    quickPairing(kind),
  );
}

/** @type {View} */
export default function home(page) {
  /** @type {MatchView[]} */
  let mine = [];
  const askForMine = () => tell({ type: 'my_matches' });
  let ticks = 0;
  const timer = setInterval(() => {
    if (!document.hidden || ++ticks % HIDDEN_SLOWDOWN === 0) askForMine();
  }, OWN_MATCHES_EVERY_MS);
  page.signal.addEventListener('abort', () => clearInterval(timer));
  keepFresh(askForMine, page.signal);
  listen((message) => {
    if (message.type !== 'matches' || 'ref' in message) return;
    const known = message.matches.filter(isKnown);
    mine = [...known.filter(isMyTurn), ...known.filter((match) => !isMyTurn(match))];
  }, page.signal);
  followLobby(page.signal);

  return () => {
    const due = mine.filter(isMyTurn).length;
    page.title = due > 0 ? `● ${t('home.due_title', { count: due })}` : '';
    const { latest } = lobby;
    const live = latest?.live.filter(isKnown);
    return [
      h(
        'div.hero',
        null,
        h('h1', null, stressed(t('home.heading'), 'em')),
        h('p.lead', null, t('home.lead')),
      ),
      due > 0 &&
        !lobby.seek &&
        h('a.due', { href: `#/match/${mine[0]?.match}` }, t('home.due', { count: due })),
      h('div.boxes', null, KINDS.map(playBox)),
      mine.length > 0 && section(t('home.your_matches'), null, wall(mine)),
      h(
        'div.lobby',
        null,
        section(
          t('home.open_matches'),
          button(t('home.open_one'), () => openCustomMatch(FIRST_KIND, 'anyone'), {
            look: 'quiet',
            icon: 'plus',
          }),
          latest ? openList(latest) : loading(),
        ),
        section(
          t('watch.live'),
          h('a.button.quiet', { href: '#/watch' }, t('home.watch_all')),
          !latest && loading(),
          live?.length === 0 && empty(t('watch.nobody'), exhibitionButton()),
          live && wall(live.slice(0, LIVE_SHOWN)),
        ),
      ),
    ];
  };
}
