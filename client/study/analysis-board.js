// Play both sides of any start, with the solver's verdict on every move.

/** @import { Analysis, Move } from '../protocol.js' */
/** @import { Page, View } from '../router.js' */
/** @import { Line } from './line.js' */
import { createBoard } from '../boards/board.js';
import { KINDS, replay, rulesOf } from '../games/rules.js';
import { createMoveList } from '../match/moves.js';
import { announce, notify } from '../ui/announce.js';
import { h } from '../ui/dom.js';
import { checkbox } from '../ui/forms.js';
import { token } from '../ui/icons.js';
import { button, iconButton } from '../ui/parts.js';
import { playSound } from '../ui/sound.js';
import { parseWhole } from '../ui/words.js';
import { createAnalyst } from './analyst.js';
import { chooseStart } from './choose-start.js';
import { desk, deskTitle, lineName, linePage, link, panel, shareButton } from './desk.js';
import { MOST_MOVES, numberOf, pathOf, seatName, upTo } from './line.js';
import { reasonsFigure, valueLabels } from './reasons.js';
import { createCrib } from './values.js';
import { allMarks, tally, verdictBadge, winStrip } from './verdicts.js';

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
  const crib = createCrib(game);
  const moveList = createMoveList(page.signal);
  const [analyst, historian] = [createAnalyst(), createAnalyst()];
  let line = first;
  let steps = replay(game, line.moves);
  let shown = Math.min(parseWhole(page.query.get('at') ?? '') ?? Infinity, line.moves.length);
  let isTelling = !page.query.has('quiet');
  page.title = `Analysis · ${KINDS[game.kind].name}`;

  const path = () =>
    pathOf('/analysis', line, {
      ...(shown < line.moves.length && { at: String(shown) }),
      ...(!isTelling && { quiet: '1' }),
    });

  /** @param {number} ply */
  function goTo(ply) {
    shown = ply;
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
    if (!next || numberOf(next) !== numberOf(move)) {
      line = { game, moves: [...line.moves.slice(0, shown), move] };
      steps = replay(game, line.moves);
    }
    const before = steps[shown]?.position ?? rules.start;
    announce(`${seatName(shown % 2)} ${rules.pastVerb} ${rules.describeMove(before, move)}.`);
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

  return () => {
    const here = upTo(line, shown);
    const step = steps[shown] ?? { position: rules.start, last: null };
    const isOver = rules.isOver(step.position);
    const { analysis = null, latest = null, problem } = isTelling ? analyst(here) : {};
    const whole = isTelling
      ? shown === line.moves.length
        ? analysis
        : historian(line).analysis
      : null;
    const review = (whole ?? latest)?.review ?? [];
    const note = (/** @type {number} */ ply) => {
      const move = review[ply - 1];
      return move && verdictBadge(move.verdict);
    };
    const lastMove = latest?.review.at(-1);
    return desk(game.kind, {
      head: [deskTitle('Analysis', lineName({ game, moves: [] })), status(latest)],
      felt: board({
        game,
        ...step,
        turn: shown % 2,
        seated: true,
        onMove: isOver ? null : play,
        marks: analysis ? allMarks(game, analysis) : [],
        ...valueLabels(analysis),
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
            link('Play', pathOf('/play', here), {
              look: 'quiet',
              icon: 'bot',
              title: 'Play from here',
            }),
        ),
        panel(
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
          crib(),
          problem,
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
  const { game, moves } = KINDS.paint_chain.example;
  return page.params.kind ? linePage(analysisBoard)(page) : analysisBoard(page, { game, moves });
}
