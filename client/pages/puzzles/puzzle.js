/** @import { Puzzle } from '../../protocol.js' */
/** @import { Page } from '../../ui/router.js' */
import { GAMES, rulesOf } from '../../games/index.js';
import { pathOf } from '../../games/line.js';
import { t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { api } from '../../net/api.js';
import { boardPage, boardTitle } from '../../panels/board-page.js';
import { deadEnd } from '../../panels/dead-end.js';
import { createExercise } from '../../panels/exercise.js';
import { shareButton } from '../../panels/share.js';
import { DIFFICULTIES } from '../../state/difficulty.js';
import { fetched } from '../../state/loading.js';
import { puzzleId, score, streak } from '../../state/streak.js';
import { h } from '../../ui/dom.js';
import { button, card, link } from '../../ui/parts.js';
import { kindPage } from '../address.js';
import { difficultyButtons, nextPuzzle, streakBoard } from './parts.js';

const LARGEST_SEED = 2 ** 32 - 1;

/**
 * The seat is shown as its sign, and read out as a word.
 * @param {number} seat
 */
function seatLine(seat) {
  const sign = h('span.token', {
    class: `seat-${seat}`,
    role: 'img',
    'aria-label': seat ? t('puzzles.seat_second') : t('puzzles.seat_first'),
  });
  return h('p.ruling', null, t('puzzles.you_play', { sign }));
}

/**
 * @param {Page} page
 * @param {Puzzle} puzzle
 */
function solve(page, puzzle) {
  const { game, moves, seat, difficulty } = puzzle;
  const title = page.params.seed ? t('puzzles.puzzle') : t('puzzles.daily');
  const reference = GAMES[game.kind].reasons.createReference?.(game, page.signal);
  let hasCounted = false;
  const exercise = createExercise({
    line: { game, moves },
    seat,
    signal: page.signal,
    onSlip: () => score(puzzle, 'slipped'),
    onHelp: () => score(puzzle, 'helped'),
    onSolved() {
      hasCounted = score(puzzle, 'solved');
    },
  });
  page.title = facts(title, GAMES[game.kind].name());

  const success = () => ({
    detail: hasCounted
      ? t('puzzles.counted', { count: streak().current })
      : t('puzzles.not_counted'),
    actions: [
      button(t('puzzles.next'), () => nextPuzzle(game.kind, difficulty), {
        look: 'primary',
        icon: 'forward',
      }),
      link(
        t('puzzles.see_why'),
        pathOf('/analysis', exercise.line(), { at: String(moves.length) }),
      ),
    ],
  });

  return () =>
    boardPage(game.kind, {
      isMyTurn: exercise.isMyTurn(),
      head: [
        boardTitle(
          title,
          facts(t('puzzles.difficulty', { difficulty }), rulesOf(game).describeStart()),
        ),
        exercise.status(),
      ],
      felt: exercise.felt(success()),
      side: [
        exercise.slip(),
        exercise.hints(),
        card(
          t('puzzles.title'),
          h('div.section-head', null, seatLine(seat), streakBoard()),
          reference?.(),
          difficultyButtons(game.kind, difficulty),
        ),
        h(
          'div.row.actions',
          null,
          link(t('lesson.link'), `/learn/${game.kind}`, { look: 'quiet', icon: 'book' }),
          shareButton(t('puzzles.link'), `/puzzles/${puzzleId(puzzle)}`),
          link(
            t('setup.class_title'),
            pathOf('/play', { game, moves }, { class: '1', bot: 'perfect' }),
            {
              look: 'quiet',
              icon: 'people',
            },
          ),
        ),
      ],
    });
}

/** @param {string} problem */
function noPuzzle(problem) {
  const others = link(t('puzzles.others'), '/puzzles', { look: 'primary' });
  return deadEnd(t('puzzles.none'), problem, others);
}

/**
 * What is wrong with a numbered puzzle's address, if anything.
 * @param {string} difficulty
 * @param {string} seed
 */
function faultIn(difficulty, seed) {
  if (!DIFFICULTIES.map(String).includes(difficulty)) {
    return t('error.bad_difficulty', { most: DIFFICULTIES.length });
  }
  const isSeed = /^\d+$/.test(seed) && Number(seed) <= LARGEST_SEED;
  return isSeed ? null : t('link.bad_seed', { most: LARGEST_SEED });
}

export default kindPage((page, kind) => {
  const { difficulty = '', seed } = page.params;
  const fault = seed && faultIn(difficulty, seed);
  if (fault) return () => noPuzzle(fault);
  const path = `puzzles/${kind}${seed ? `?${new URLSearchParams({ difficulty, seed })}` : '/daily'}`;
  const ready = fetched(async () => solve(page, await api(path)), page.signal);
  return () => ready((draw) => draw(), noPuzzle);
});
