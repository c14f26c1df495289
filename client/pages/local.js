// Two players taking turns on one device. It is no match: the address holds the moves, and the
// solver is never asked.

/** @import { Move } from '../protocol.js' */
/** @import { Line } from '../games/interface.js' */
/** @import { Page, View } from '../ui/router.js' */
import { GAMES, rulesOf } from '../games/index.js';
import {
  MOST_MOVES,
  moverOf,
  openingQuery,
  otherSeat,
  pathOf,
  replay,
  upTo,
} from '../games/line.js';
import { inTurn, t } from '../locales/catalogue.js';
import { facts } from '../locales/format.js';
import { banner } from '../panels/banner.js';
import { createBoard } from '../panels/board.js';
import { boardPage, boardTitle, lineName } from '../panels/board-page.js';
import { chooseStart, dealt } from '../panels/choose-start.js';
import { createMoveList } from '../panels/moves.js';
import { seatName } from '../panels/players.js';
import { announce, notify } from '../ui/announce.js';
import { h } from '../ui/dom.js';
import { token } from '../ui/icons.js';
import { button, cheer, link } from '../ui/parts.js';
import { navigate, rewriteAddress } from '../ui/router.js';
import { playSound } from '../ui/sound.js';
import { kindPage, linePage, readOpening } from './address.js';

/**
 * @param {Page} page
 * @param {Line} first
 * @param {number} [opening] How many of its moves were dealt.
 */
function localMatch(page, first, opening = readOpening(page, first)) {
  const { game } = first;
  const rules = rulesOf(game);
  const board = createBoard();
  const moveList = createMoveList(page.signal);
  let line = first;
  let steps = replay(line);
  let shown = line.moves.length;
  let endedHere = false;

  const query = openingQuery(opening);
  const position = () => steps.at(-1)?.position ?? rules.start;
  const isOver = () => rules.isOver(position());
  const isLive = () => shown === line.moves.length;
  /** The seat to move, or at the end the winner. */
  const seat = () => (isOver() ? otherSeat(moverOf(line)) : moverOf(line));

  function headline() {
    const name = seatName(seat());
    return isOver() ? t('status.won', { name }) : t('status.to_move', { name });
  }

  /** @param {number} ply */
  function goTo(ply) {
    shown = ply;
  }

  /** @param {Line} next */
  function show(next) {
    line = next;
    steps = replay(line, steps.slice(0, line.moves.length));
    shown = line.moves.length;
    endedHere = isOver();
    rewriteAddress(pathOf('/local', line, query));
    announce(inTurn(t('local.spoken', { status: headline() }), rules.describe(position())));
  }

  /** @param {Move} move */
  function play(move) {
    if (line.moves.length >= MOST_MOVES) return notify(t('illegal.too_long'));
    announce(rules.describeMove(position(), move).by(seatName(seat())));
    show({ game, moves: [...line.moves, move] });
    playSound(isOver() ? 'won' : 'move');
  }

  function takeBack() {
    if (line.moves.length > opening) show(upTo(line, line.moves.length - 1));
  }

  function detail() {
    const count = line.moves.length;
    if (isLive()) return isOver() ? t('status.after', { count }) : t('status.aim');
    return shown === 0
      ? t('status.showing_start')
      : t('status.showing_move', { ply: shown, count });
  }

  const status = () =>
    h(
      'div.status',
      null,
      h('p.headline', null, isOver() ? t('status.over') : [token(seat()), ' ', headline()]),
      h('p.detail', null, detail()),
    );

  const ending = () => [
    endedHere && cheer(),
    banner(headline(), t('result.moved_last', { name: seatName(seat()) }), [
      // A new entry in the history, so that Back returns to the finished game.
      button(t('local.again'), () => navigate(pathOf('/local', upTo(line, opening), query)), {
        look: 'primary',
        icon: 'rematch',
      }),
      link(t('review.analyse'), pathOf('/analysis', line, query), { icon: 'eye' }),
    ]),
  ];

  return () => {
    page.title = facts(headline(), GAMES[game.kind].name());
    return boardPage(game.kind, {
      head: [boardTitle(t('local.title'), lineName(upTo(line, 0))), status()],
      felt: [
        board({
          game,
          ...(steps[shown] ?? { position: rules.start }),
          turn: shown % 2,
          seated: !isOver(),
          onMove: isLive() && !isOver() ? play : null,
        }),
        isOver() && ending(),
      ],
      side: [
        h(
          'div.row.actions',
          null,
          button(t('analysis.new_start'), () => chooseStart('/local', game.kind), {
            look: 'quiet',
            icon: 'sliders',
          }),
          button(t('local.take_back'), takeBack, {
            look: 'quiet',
            icon: 'undo',
            'aria-disabled': line.moves.length === opening,
          }),
        ),
        moveList(
          { game, steps, opening, shown, goTo },
          !isLive() &&
            !isOver() &&
            button(t('moves.back_to_live'), () => goTo(line.moves.length), {
              look: 'primary',
              icon: 'last',
            }),
        ),
        h('p.hint', null, GAMES[game.kind].explanation()),
      ],
    });
  };
}

const dealtMatch = kindPage((page, kind) =>
  dealt(page, kind, (line) => {
    rewriteAddress(pathOf('/local', line, openingQuery(line.moves.length)));
    return localMatch(page, line, line.moves.length);
  }),
);

/** @type {View} */
export default function localPage(page) {
  return (page.params.sizes ? linePage(localMatch) : dealtMatch)(page);
}
