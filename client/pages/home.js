/** @import { Kind, MatchView } from '../protocol.js' */
/** @import { View } from '../ui/router.js' */
import { FIRST_KIND, GAMES, KINDS } from '../games/index.js';
import { keepFresh, listen, tell } from '../net/socket.js';
import { openCustomMatch } from '../panels/custom-match.js';
import { exhibitionButton } from '../panels/exhibition.js';
import { gameBox, rulesPicture } from '../panels/game-box.js';
import { openList, quickPairing } from '../panels/pairing.js';
import { isMyTurn } from '../panels/players.js';
import { wall } from '../panels/wall.js';
import { followLobby, lobby } from '../state/lobby.js';
import { startMatch } from '../state/starting.js';
import { h } from '../ui/dom.js';
import { button, empty, loading, section } from '../ui/parts.js';

/** One's own matches are asked for, since following them would count as being present at them. */
const OWN_MATCHES_EVERY_MS = 5000;
const HIDDEN_SLOWDOWN = 6;
const LIVE_SHOWN = 4;

/** @param {Kind} kind */
function playBox(kind) {
  const game = { kind };
  return gameBox(
    kind,
    { eyebrow: 'For two players', motto: GAMES[kind].motto(), figure: rulesPicture(kind) },
    h('p', null, GAMES[kind].explanation()),
    h(
      'div.ways',
      null,
      button('Play the bot', () => startMatch({ game, bot: 'easy' }), {
        look: 'primary',
        icon: 'bot',
      }),
      button('Invite a friend', () => startMatch({ game, private: true }), { icon: 'link' }),
      button('Custom', () => openCustomMatch(kind, 'friend'), { look: 'quiet', icon: 'sliders' }),
    ),
    h(
      'div.study-links',
      null,
      h('a', { href: `#/play/${kind}` }, 'Choose level and seat'),
      h('a', { href: `#/learn/${kind}` }, 'Lesson'),
      h('a', { href: `#/puzzles/${kind}/daily` }, 'Daily puzzle'),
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
    mine = [...message.matches.filter(isMyTurn), ...message.matches.filter((m) => !isMyTurn(m))];
  }, page.signal);
  followLobby(page.signal);

  return () => {
    const due = mine.filter(isMyTurn).length;
    page.title = due > 0 ? `● Your turn (${due})` : '';
    const { latest } = lobby;
    return [
      h(
        'div.hero',
        null,
        h('h1', null, 'Whoever moves ', h('em', null, 'last'), ' wins.'),
        h(
          'p.lead',
          null,
          'Two small games with no luck and no draws. Each takes a minute to learn.',
        ),
      ),
      due > 0 &&
        !lobby.seek &&
        h(
          'a.due',
          { href: `#/match/${mine[0]?.match}` },
          due === 1 ? 'It is your turn in a match' : `It is your turn in ${due} matches`,
        ),
      h('div.boxes', null, KINDS.map(playBox)),
      mine.length > 0 && section('Your matches', null, wall(mine)),
      h(
        'div.lobby',
        null,
        section(
          'Open matches',
          button('Open one', () => openCustomMatch(FIRST_KIND, 'anyone'), {
            look: 'quiet',
            icon: 'plus',
          }),
          latest ? openList(latest) : loading(),
        ),
        section(
          'Live now',
          h('a.button.quiet', { href: '#/watch' }, 'Watch all'),
          !latest && loading(),
          latest?.live.length === 0 &&
            empty('Nobody is playing in public just now.', exhibitionButton()),
          latest && wall(latest.live.slice(0, LIVE_SHOWN)),
        ),
      ),
    ];
  };
}
