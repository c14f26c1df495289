// Look at a position, then choose an opponent and a seat. Without sizes in its address, the page
// deals a start.

/** @import { Seat } from '../protocol.js' */
/** @import { Line } from '../games/interface.js' */
/** @import { Page, View } from '../ui/router.js' */
import { GAMES, rulesOf } from '../games/index.js';
import { endOf, moverOf, openingQuery, otherSeat, pathOf } from '../games/line.js';
import { inTurn, t } from '../locales/catalogue.js';
import { createBoard } from '../panels/board.js';
import { boardPage, boardTitle, lineName } from '../panels/board-page.js';
import { chooseStart, deal, dealt } from '../panels/choose-start.js';
import { deadEnd } from '../panels/dead-end.js';
import { difficultyField } from '../panels/difficulty.js';
import {
  LEVEL_WORDS,
  levelChoice,
  noChoiceWarning,
  readLevel,
  rememberLevel,
  usualLevel,
} from '../panels/levels.js';
import { createAnalyst } from '../state/analyses.js';
import { chooseDifficulty, chosenDifficulty } from '../state/difficulty.js';
import { unaidedMatch } from '../state/fair-play.js';
import { startMatch } from '../state/starting.js';
import { readTeaching, teaches } from '../state/teaching.js';
import { announce, notifyFailure } from '../ui/announce.js';
import { h } from '../ui/dom.js';
import { segmented } from '../ui/forms.js';
import { token } from '../ui/icons.js';
import { button, card, link } from '../ui/parts.js';
import { navigate } from '../ui/router.js';
import { kindPage, linePage } from './address.js';

/** @typedef {'bot' | 'friend' | 'class'} Opponent */

/** @type {Record<Opponent, () => { title: string, note?: string }>} */
const OPPONENTS = {
  bot: () => ({ title: t('setup.bot_title') }),
  friend: () => ({ title: t('setup.friend_title'), note: t('setup.friend_note') }),
  class: () => ({ title: t('setup.class_title'), note: t('setup.class_note') }),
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
  let isDealt = !page.params.sizes;
  let deals = 0;
  /** @type {Opponent} */
  let opponent = page.query.has('class') ? 'class' : page.query.has('friend') ? 'friend' : 'bot';
  let level = readLevel(page.query.get('bot')) ?? (opponent === 'class' ? 'perfect' : usualLevel());
  /** The choices so far, which another start keeps. */
  const chosenQuery = () => ({ [opponent]: '1', bot: level });

  const askAdvice = () => analyst.ask(opponent === 'class' ? line : null);
  askAdvice();
  readTeaching();

  /** @param {Seat} seat */
  function begin(seat) {
    if (opponent === 'class') {
      return navigate(pathOf('/classes/set', line, { seat: String(seat), bot: level }));
    }
    if (opponent === 'friend') return startMatch({ ...line, seat, private: true });
    rememberLevel(level);
    return startMatch({ ...line, seat, bot: level });
  }

  async function dealAnother() {
    const asked = ++deals;
    const next = await deal(kind).catch(notifyFailure);
    if (!next || asked !== deals) return;
    [line, isDealt] = [next, true];
    askAdvice();
    announce(t('setup.dealt', { start: rulesOf(line.game).describeStart() }));
  }

  /** @param {number} difficulty */
  function dealAt(difficulty) {
    chooseDifficulty(difficulty);
    return dealAnother();
  }

  /** A player is left to work it out, but a teacher should not set the losing seat unawares. */
  function seatAdvice() {
    if (opponent !== 'class') return t('setup.one_seat_wins');
    const { analysis } = analyst;
    if (!analysis) return unaidedMatch() ? t('withheld.title') : t('setup.asking');
    return analysis.winner === analysis.turn ? t('setup.first_wins') : t('setup.second_wins');
  }

  const seatButtons = () =>
    [moverOf(line), otherSeat(moverOf(line))].map((seat, order) =>
      h(
        'button.button.primary',
        { type: 'button', onclick: () => begin(seat) },
        token(seat),
        order === 0 ? t('seat.move_first') : t('seat.move_second'),
      ),
    );

  /** @returns {[string, Opponent]} */
  const forClass = () => [t('setup.for_a_class'), 'class'];

  const choices = () => [
    segmented(
      t('setup.match_for'),
      [
        [t('setup.for_me'), 'bot'],
        [t('setup.for_a_friend'), 'friend'],
        ...(teaches() || opponent === 'class' ? [forClass()] : []),
      ],
      opponent,
      (/** @type {Opponent} */ chosen) => {
        opponent = chosen;
        askAdvice();
      },
    ),
    OPPONENTS[opponent]().note && h('p.hint', null, OPPONENTS[opponent]().note),
    opponent !== 'friend' && [
      levelChoice(t('level.legend'), level, (chosen) => {
        level = chosen;
      }),
      h('p.hint', null, inTurn(LEVEL_WORDS[level]().note, noChoiceWarning(kind, level))),
    ],
  ];

  return () => {
    const step = endOf(line);
    const analysis = pathOf('/analysis', line, openingQuery(isDealt ? line.moves.length : 0));
    page.title = OPPONENTS[opponent]().title;
    if (rulesOf(line.game).isOver(step.position)) {
      const back = link(t('setup.analyse_it'), analysis, { look: 'primary' });
      return deadEnd(t('setup.over'), t('setup.no_move_left'), back);
    }
    return boardPage(kind, {
      head: boardTitle(page.title, lineName(line)),
      felt: board({ game: line.game, ...step }),
      side: [
        card(
          t('setup.label'),
          isDealt && difficultyField(chosenDifficulty(), dealAt),
          choices(),
          h(
            'div.seat-choice',
            null,
            h('h2', null, opponent === 'class' ? t('setup.pupils_seat') : t('setup.winning_seat')),
            h('p.hint', null, seatAdvice()),
            h('div.row', null, seatButtons()),
          ),
        ),
        h(
          'div.row.actions',
          null,
          button(t('setup.deal'), dealAnother, {
            look: 'quiet',
            icon: 'rematch',
          }),
          button(t('setup.own_start'), () => chooseStart('/play', kind, chosenQuery()), {
            look: 'quiet',
            icon: 'sliders',
          }),
          link(t('review.analyse'), analysis, { look: 'quiet', icon: 'eye' }),
        ),
        h('p.hint', null, GAMES[kind].explanation()),
      ],
    });
  };
}

const dealtSetup = kindPage((page, kind) => dealt(page, kind, (line) => setup(page, line)));

/** @type {View} */
export default function setupPage(page) {
  return (page.params.sizes ? linePage(setup) : dealtSetup)(page);
}
