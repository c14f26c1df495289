/** @import { MatchView } from '../protocol.js' */
/** @import { View } from '../router.js' */
import { KIND_NAMES } from '../games/rules.js';
import { keepFresh, listen, tell } from '../net/socket.js';
import { followLobby } from '../state/lobby.js';
import { store } from '../state/store.js';
import { exhibitionButton } from '../study/exhibition.js';
import { h } from '../ui/dom.js';
import { button, empty, loading, section } from '../ui/parts.js';
import { openCustomMatch } from './custom-match.js';
import { gameBox } from './game-box.js';
import { openList } from './pairing.js';
import { wall } from './wall.js';

/** One's own matches are asked for, since following them would count as being present at them. */
const OWN_MATCHES_EVERY_MS = 5000;
const HIDDEN_SLOWDOWN = 6;
const LIVE_SHOWN = 4;

/** @param {MatchView} match */
const isMyTurn = ({ turn, you }) => turn !== null && turn === you;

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
    const { lobby } = store;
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
        !store.seek &&
        h(
          'a.due',
          { href: `#/match/${mine[0]?.match}` },
          due === 1 ? 'It is your turn in a match' : `It is your turn in ${due} matches`,
        ),
      h('div.boxes', null, KIND_NAMES.map(gameBox)),
      mine.length > 0 && section('Your matches', null, wall(mine)),
      h(
        'div.lobby',
        null,
        section(
          'Open matches',
          button('Open one', () => openCustomMatch('paint_chain', 'anyone'), {
            look: 'quiet',
            icon: 'plus',
          }),
          lobby ? openList(lobby) : loading(),
        ),
        section(
          'Live now',
          h('a.button.quiet', { href: '#/watch' }, 'Watch all'),
          !lobby && loading(),
          lobby?.live.length === 0 &&
            empty('Nobody is playing in public just now.', exhibitionButton()),
          lobby && wall(lobby.live.slice(0, LIVE_SHOWN)),
        ),
      ),
    ];
  };
}
