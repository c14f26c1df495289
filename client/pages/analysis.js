// Play both sides of any start, with the solver's verdict on every move.

/** @import { Analysis, Move, ReviewedMove } from '../protocol.js' */
/** @import { Line } from '../games/interface.js' */
/** @import { Page, View } from '../ui/router.js' */
import { FIRST_KIND, GAMES, rulesOf } from '../games/index.js';
import { MOST_MOVES, openingQuery, pathOf, replay, upTo } from '../games/line.js';
import { inTurn, t } from '../locales/catalogue.js';
import { facts, parseWhole } from '../locales/format.js';
import { askButton } from '../panels/ask.js';
import { createBoard } from '../panels/board.js';
import { boardPage, boardTitle, lineName } from '../panels/board-page.js';
import { chooseStart } from '../panels/choose-start.js';
import { leadOf, leadWords } from '../panels/explanation.js';
import { createMoveList } from '../panels/moves.js';
import { seatName } from '../panels/players.js';
import { shareButton } from '../panels/share.js';
import {
  allMarks,
  explanationOf,
  reasonsFigure,
  tally,
  verdictBadge,
  winStrip,
} from '../panels/verdicts.js';
import { withheld } from '../panels/withheld.js';
import { createAnalyst } from '../state/analyses.js';
import { unaidedMatch } from '../state/fair-play.js';
import { readTeaching, teaches } from '../state/teaching.js';
import { announce, notify } from '../ui/announce.js';
import { h } from '../ui/dom.js';
import { checkbox } from '../ui/forms.js';
import { token } from '../ui/icons.js';
import { button, card, iconButton, link, retrying } from '../ui/parts.js';
import { rewriteAddress } from '../ui/router.js';
import { playSound } from '../ui/sound.js';
import { linePage, readOpening } from './address.js';

/** @param {Analysis} analysis */
function ruling(analysis) {
  const { winner, turn } = analysis;
  const name = seatName(winner);
  if (turn === null) return [t('analysis.has_won', { name }), tally(analysis)];
  const mover = t('verdict.to_move', { name: seatName(turn) });
  return [t('analysis.wins', { name }), inTurn(mover, tally(analysis))];
}

/**
 * @param {Page} page
 * @param {Line} first
 */
function analysisBoard(page, first) {
  const { game } = first;
  const rules = rulesOf(game);
  const board = createBoard();
  const reference = GAMES[game.kind].reasons.createReference?.(game, rules.start, page.signal);
  const moveList = createMoveList(page.signal);
  const here = createAnalyst(page.signal, keepReview);
  const whole = createAnalyst(page.signal, keepReview);
  /** The verdicts on as many of the line's moves as have been judged. @type {ReviewedMove[]} */
  let judged = [];
  let line = first;
  let steps = replay(line);
  let opening = readOpening(page, line);
  let shown = Math.min(parseWhole(page.query.get('at') ?? '') ?? Infinity, line.moves.length);
  opening = Math.min(opening, shown);
  let isTelling = !page.query.has('quiet');
  page.title = facts(t('analysis.title'), GAMES[game.kind].name());

  /** @returns {Record<string, string>} */
  const secrecy = () => (isTelling ? {} : { quiet: '1' });
  const path = () =>
    pathOf('/analysis', line, {
      ...openingQuery(opening),
      ...(shown < line.moves.length && { at: String(shown) }),
      ...secrecy(),
    });

  /** @param {Analysis} analysis */
  function keepReview({ review }) {
    if (review.length > judged.length) judged = review;
  }

  function ask() {
    here.ask(isTelling ? upTo(line, shown) : null);
    whole.ask(isTelling && shown < line.moves.length ? line : null);
  }

  /** @param {number} ply */
  function goTo(ply) {
    shown = ply;
    ask();
    rewriteAddress(path());
  }

  /** @param {Move} move */
  function play(move) {
    if (shown >= MOST_MOVES) return notify(t('analysis.too_long'));
    const next = line.moves[shown];
    if (!next || rules.toNumber(next) !== rules.toNumber(move)) {
      line = { game, moves: [...line.moves.slice(0, shown), move] };
      steps = replay(line);
      judged = judged.slice(0, shown);
      opening = Math.min(opening, shown);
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
      ? t('analysis.has_won', { name: seatName(1 - (shown % 2)) })
      : t('status.to_move', { name: seatName(shown % 2) });
    const meanwhile = isTelling ? t('analysis.working') : t('analysis.both_sides');
    const why = unaidedMatch() ? t('withheld.title') : meanwhile;
    const [headline, detail] = analysis ? ruling(analysis) : [quiet, why];
    return h(
      'div.status',
      { role: 'status' },
      h('p.headline', null, token(analysis?.winner ?? (shown + Number(isOver)) % 2), ' ', headline),
      h('p.detail', null, detail),
    );
  }

  ask();
  readTeaching();
  return () => {
    const step = steps[shown] ?? { position: rules.start, last: null };
    const isOver = rules.isOver(step.position);
    const { analysis, latest, problem } = here;
    const review = isTelling && !unaidedMatch() ? judged : [];
    const note = (/** @type {number} */ ply) => {
      const move = review[ply - 1];
      return move && verdictBadge(move.verdict);
    };
    const lastMove = latest?.review.slice(opening).at(-1);
    return boardPage(game.kind, {
      head: [boardTitle(t('analysis.title'), lineName({ game, moves: [] })), status(latest)],
      felt: board({
        game,
        ...step,
        turn: shown % 2,
        seated: true,
        onMove: isOver ? null : play,
        marks: analysis ? allMarks(game, analysis) : [],
        reasons: analysis?.reasons,
        about: leadOf(game.kind, analysis?.sentences),
      }),
      side: [
        h(
          'div.row.actions',
          null,
          iconButton('back', t('analysis.back'), () => goTo(shown - 1), shown <= opening),
          iconButton(
            'forward',
            t('analysis.forward'),
            () => goTo(shown + 1),
            shown === line.moves.length,
          ),
          button(t('analysis.new'), () => chooseStart('/analysis', game.kind, secrecy()), {
            look: 'quiet',
            icon: 'sliders',
            'aria-label': t('analysis.new_start'),
          }),
          shareButton(t('analysis.link'), path()),
          !isOver &&
            link(t('analysis.play'), pathOf('/play', upTo(line, shown)), {
              look: 'quiet',
              icon: 'bot',
              title: t('review.play_from_here'),
            }),
          !isOver && teaches() && askButton(upTo(line, shown)),
        ),
        card(
          t('analysis.why'),
          checkbox(t('analysis.switch'), isTelling, (isOn) => {
            isTelling = isOn;
            goTo(shown);
          }),
          lastMove?.verdict === 'gave_it_away' &&
            h(
              'p.aside',
              null,
              h('strong', null, t('analysis.gave_it_away', { ply: latest?.review.length ?? 0 })),
              ' ',
              leadWords(game.kind, lastMove.sentences, lastMove.reason),
            ),
          latest && [explanationOf(latest), reasonsFigure(latest)],
          withheld() || reference?.(),
          retrying(problem),
        ),
        moveList(
          {
            game,
            steps,
            opening,
            shown,
            goTo,
            note,
          },
          winStrip(review, { names: [t('seat.first'), t('seat.second')], opening, shown, goTo }),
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
