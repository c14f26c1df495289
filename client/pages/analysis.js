// Play both sides of any start, with the solver's verdict on every move.

/** @import { Analysis, Move } from '../protocol.js' */
/** @import { Line } from '../games/interface.js' */
/** @import { Page, View } from '../ui/router.js' */
import { FIRST_KIND, GAMES, rulesOf } from '../games/index.js';
import { MOST_MOVES, pathOf, replay, upTo } from '../games/line.js';
import { parseWhole } from '../locales/format.js';
import { createBoard } from '../panels/board.js';
import { boardPage, boardTitle, lineName } from '../panels/board-page.js';
import { chooseStart } from '../panels/choose-start.js';
import { createMoveList } from '../panels/moves.js';
import { seatName } from '../panels/players.js';
import { shareButton } from '../panels/share.js';
import { allMarks, reasonsFigure, tally, verdictBadge, winStrip } from '../panels/verdicts.js';
import { createAnalyst } from '../state/analyses.js';
import { announce, notify } from '../ui/announce.js';
import { h } from '../ui/dom.js';
import { checkbox } from '../ui/forms.js';
import { token } from '../ui/icons.js';
import { button, card, iconButton, link, retrying } from '../ui/parts.js';
import { playSound } from '../ui/sound.js';
import { linePage } from './address.js';

/** @param {Analysis} analysis */
function ruling(analysis) {
  const { winner, turn } = analysis;
  const mover = turn === null ? '' : `${seatName(turn)} to move. `;
  return [`${seatName(winner)} ${turn === null ? 'has won' : 'wins'}`, mover + tally(analysis)];
}

/**
 * @param {Page} page
 * @param {Line} first
 */
function analysisBoard(page, first) {
  const { game } = first;
  const rules = rulesOf(game);
  const board = createBoard();
  const reference = GAMES[game.kind].reasons.createReference?.(game, page.signal);
  const moveList = createMoveList(page.signal);
  const here = createAnalyst(page.signal);
  const whole = createAnalyst(page.signal);
  let line = first;
  let steps = replay(line);
  let shown = Math.min(parseWhole(page.query.get('at') ?? '') ?? Infinity, line.moves.length);
  let isTelling = !page.query.has('quiet');
  page.title = `Analysis · ${GAMES[game.kind].name()}`;

  const path = () =>
    pathOf('/analysis', line, {
      ...(shown < line.moves.length && { at: String(shown) }),
      ...(!isTelling && { quiet: '1' }),
    });

  function ask() {
    here.ask(isTelling ? upTo(line, shown) : null);
    whole.ask(isTelling && shown < line.moves.length ? line : null);
  }

  /** @param {number} ply */
  function goTo(ply) {
    shown = ply;
    ask();
    try {
      history.replaceState(history.state, '', `#${path()}`);
    } catch {
      // Safari refuses a quick run of these. The next step brings the address up to date.
    }
  }

  /** @param {Move} move */
  function play(move) {
    if (shown >= MOST_MOVES) return notify('A line can be no longer than this.');
    const next = line.moves[shown];
    if (!next || rules.toNumber(next) !== rules.toNumber(move)) {
      line = { game, moves: [...line.moves.slice(0, shown), move] };
      steps = replay(line);
    }
    const before = steps[shown]?.position ?? rules.start;
    announce(rules.describeMove(before, move).by(seatName(shown % 2)));
    playSound('move');
    goTo(shown + 1);
  }

  /** @param {Analysis | null} analysis */
  function status(analysis) {
    const isOver = rules.isOver(steps[shown]?.position ?? rules.start);
    const quiet = isOver
      ? `${seatName(1 - (shown % 2))} has won`
      : `${seatName(shown % 2)} to move`;
    const [headline, detail] = analysis ? ruling(analysis) : [quiet, 'You play both sides.'];
    return h(
      'div.status',
      { role: 'status' },
      h('p.headline', null, token(analysis?.winner ?? (shown + Number(isOver)) % 2), ' ', headline),
      h('p.detail', null, detail),
    );
  }

  ask();
  return () => {
    const step = steps[shown] ?? { position: rules.start, last: null };
    const isOver = rules.isOver(step.position);
    const { analysis, latest, problem } = here;
    const review = (whole.analysis ?? latest)?.review ?? [];
    const note = (/** @type {number} */ ply) => {
      const move = review[ply - 1];
      return move && verdictBadge(move.verdict);
    };
    const lastMove = latest?.review.at(-1);
    return boardPage(game.kind, {
      head: [boardTitle('Analysis', lineName({ game, moves: [] })), status(latest)],
      felt: board({
        game,
        ...step,
        turn: shown % 2,
        seated: true,
        onMove: isOver ? null : play,
        marks: analysis ? allMarks(game, analysis) : [],
        reasons: analysis?.reasons,
      }),
      side: [
        h(
          'div.row.actions',
          null,
          iconButton('back', 'Back', () => goTo(shown - 1), shown === 0),
          iconButton('forward', 'Forward', () => goTo(shown + 1), shown === line.moves.length),
          button('New', () => chooseStart('/analysis', game.kind), {
            look: 'quiet',
            icon: 'sliders',
            'aria-label': 'New start',
          }),
          shareButton('Link to this position', path()),
          !isOver &&
            link('Play', pathOf('/play', upTo(line, shown)), {
              look: 'quiet',
              icon: 'bot',
              title: 'Play from here',
            }),
        ),
        card(
          'Why',
          checkbox('Show who wins, and why', isTelling, (isOn) => {
            isTelling = isOn;
            goTo(shown);
          }),
          lastMove?.verdict === 'gave_it_away' &&
            h(
              'p.aside',
              null,
              h('strong', null, `Move ${latest?.review.length} gave it away. `),
              lastMove.reason,
            ),
          latest && [reasonsFigure(latest), h('p', null, latest.explanation)],
          reference?.(),
          retrying(problem),
        ),
        moveList(
          {
            game,
            steps,
            shown,
            goTo,
            note,
          },
          winStrip(review, { names: ['First', 'Second'], shown, goTo }),
        ),
      ],
    });
  };
}

/** @type {View} */
export default function analysisPage(page) {
  const { game, moves } = GAMES[FIRST_KIND].example;
  return page.params.kind ? linePage(analysisBoard)(page) : analysisBoard(page, { game, moves });
}
