// Look at a position, then choose an opponent and a seat. Without sizes in its address, the page
// deals a start.

/** @import { Kind, Seat } from '../protocol.js' */
/** @import { Line } from '../games/interface.js' */
/** @import { Page, View } from '../ui/router.js' */
import { GAMES, rulesOf } from '../games/index.js';
import { endOf, moverOf, otherSeat, pathOf } from '../games/line.js';
import { createBoard } from '../panels/board.js';
import { boardPage, boardTitle, lineName } from '../panels/board-page.js';
import { chooseStart, deal } from '../panels/choose-start.js';
import { deadEnd } from '../panels/dead-end.js';
import {
  LEVEL_NOTES,
  levelChoice,
  noChoiceWarning,
  readLevel,
  rememberLevel,
  usualLevel,
} from '../panels/levels.js';
import { createAnalyst } from '../state/analyses.js';
import { startMatch } from '../state/starting.js';
import { announce, notifyFailure } from '../ui/announce.js';
import { h } from '../ui/dom.js';
import { segmented } from '../ui/forms.js';
import { token } from '../ui/icons.js';
import { awaitedView, button, card, link } from '../ui/parts.js';
import { kindPage, linePage } from './address.js';
import { openClass } from './class/links.js';

/** @typedef {'bot' | 'friend' | 'class'} Opponent */

/** @type {Record<Opponent, { title: string, note: string | null }>} */
const OPPONENTS = {
  bot: { title: 'Play the bot', note: null },
  friend: { title: 'Play a friend', note: 'You get a link to send. The match is never rated.' },
  class: {
    title: 'Set a class',
    note: 'One link gives each pupil their own match against the bot. You watch them all live.',
  },
};

/**
 * @param {Page} page
 * @param {Line} first
 */
function setup(page, first) {
  const { kind } = first.game;
  const board = createBoard();
  const analyst = createAnalyst(page.signal);
  let line = first;
  let level = readLevel(page.query.get('bot')) ?? usualLevel();
  /** @type {Opponent} */
  let opponent = page.query.has('class') ? 'class' : 'bot';

  const askAdvice = () => analyst.ask(opponent === 'class' ? line : null);
  askAdvice();

  /** @param {Seat} seat */
  function begin(seat) {
    if (opponent === 'class') return openClass(line, seat, level);
    if (opponent === 'friend') return startMatch({ ...line, seat, private: true });
    rememberLevel(level);
    return startMatch({ ...line, seat, bot: level });
  }

  async function dealAnother() {
    line = { game: await deal(kind), moves: [] };
    askAdvice();
    announce(`Dealt ${rulesOf(line.game).describeStart()}.`);
  }

  /** A player is left to work it out, but a teacher should not set the losing seat unawares. */
  function seatAdvice() {
    if (opponent !== 'class') return 'With best play, exactly one of them does.';
    const { analysis } = analyst;
    if (!analysis) return 'Asking which seat wins…';
    return `With best play, moving ${analysis.winner === analysis.turn ? 'first' : 'second'} wins.`;
  }

  const seatButtons = () =>
    [moverOf(line), otherSeat(moverOf(line))].map((seat, order) =>
      h(
        'button.button.primary',
        { type: 'button', onclick: () => begin(seat) },
        token(seat),
        `Move ${order === 0 ? 'first' : 'second'}`,
      ),
    );

  const choices = () => [
    segmented(
      'Match for',
      [
        ['Me and the bot', 'bot'],
        ['A friend', 'friend'],
        ['A class', 'class'],
      ],
      opponent,
      (/** @type {Opponent} */ chosen) => {
        opponent = chosen;
        askAdvice();
      },
    ),
    OPPONENTS[opponent].note && h('p.hint', null, OPPONENTS[opponent].note),
    opponent !== 'friend' && [
      levelChoice('Level', level, (chosen) => {
        level = chosen;
      }),
      h(
        'p.hint',
        null,
        [LEVEL_NOTES[level], noChoiceWarning(kind, level)].filter(Boolean).join(' '),
      ),
    ],
  ];

  return () => {
    const step = endOf(line);
    page.title = OPPONENTS[opponent].title;
    if (rulesOf(line.game).isOver(step.position)) {
      const back = link('Analyse it', pathOf('/analysis', line), { look: 'primary' });
      return deadEnd('This game is over', 'No move is left to play from this position.', back);
    }
    return boardPage(kind, {
      head: boardTitle(page.title, lineName(line)),
      felt: board({ game: line.game, ...step }),
      side: [
        card(
          'Set up',
          choices(),
          h(
            'div.seat-choice',
            null,
            h('h2', null, opponent === 'class' ? 'Which seat do pupils get?' : 'Which seat wins?'),
            h('p.hint', null, seatAdvice()),
            h('div.row', null, seatButtons()),
          ),
        ),
        h(
          'div.row.actions',
          null,
          button('Deal', () => dealAnother().catch(notifyFailure), {
            look: 'quiet',
            icon: 'rematch',
          }),
          button('My own start', () => chooseStart('/play', kind), {
            look: 'quiet',
            icon: 'sliders',
          }),
          link('Analyse', pathOf('/analysis', line), { look: 'quiet', icon: 'eye' }),
        ),
        h('p.hint', null, GAMES[kind].explanation()),
      ],
    });
  };
}

/**
 * @param {Page} page
 * @param {Kind} kind
 */
function dealt(page, kind) {
  const ready = deal(kind).then((game) => setup(page, { game, moves: [] }));
  return awaitedView(ready, (problem) => deadEnd('No start was dealt', problem));
}

/** @type {View} */
export default function setupPage(page) {
  return (page.params.sizes ? linePage(setup) : kindPage(dealt))(page);
}
