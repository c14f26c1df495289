/** @import { Puzzle } from '../../protocol.js' */
/** @import { Page } from '../../ui/router.js' */
import { GAMES, rulesOf } from '../../games/index.js';
import { pathOf } from '../../games/line.js';
import { inTurn, t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { api } from '../../net/api.js';
import { boardPage, boardTitle } from '../../panels/board-page.js';
import { deadEnd } from '../../panels/dead-end.js';
import { createExercise } from '../../panels/exercise.js';
import { rushLink } from '../../panels/ladder.js';
import { shareButton } from '../../panels/share.js';
import { withheldPage } from '../../panels/withheld.js';
import { DIFFICULTIES } from '../../state/difficulty.js';
import { fetched } from '../../state/loading.js';
import { followProgress, handIn, ownProgress, puzzleId } from '../../state/progress.js';
import { readTeaching, teaches } from '../../state/teaching.js';
import { h } from '../../ui/dom.js';
import { button, card, link } from '../../ui/parts.js';
import { revisit } from '../../ui/router.js';
import { isSeed, kindPage, LARGEST_SEED } from '../address.js';
import { difficultyButtons, nextPuzzle, streakBoard, whenNextDaily } from './parts.js';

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
 * The server's word is longer than the wait for it, and would push the buttons off a small screen.
 * @param {HTMLElement} detail
 * @param {boolean} isNew
 */
function keepButtonsInView(detail, isNew) {
  if (isNew)
    detail.closest('.ending')?.querySelector('button')?.scrollIntoView({ block: 'nearest' });
}

/**
 * @param {Page} page
 * @param {Puzzle} puzzle
 */
function solve(page, puzzle) {
  const { game, moves, seat, difficulty, seed } = puzzle;
  const isDaily = !page.params.seed;
  const title = () => (isDaily ? t('puzzles.daily') : t('puzzles.puzzle'));
  page.holdsWork = true;
  const reference = GAMES[game.kind].reasons.createReference?.(game, puzzle.position, page.signal);
  /** What first kept this go from counting. @type {string | null} */
  let setback = null;
  let outcome = t('puzzles.saving');
  let isHandedIn = false;
  const exercise = createExercise({
    line: { game, moves },
    seat,
    signal: page.signal,
    playsForced: true,
    async onGo(go, isSolved) {
      const before = ownProgress();
      if (!isSolved) setback ??= go.hints.length > 0 ? t('puzzles.hinted') : t('puzzles.slipped');
      const named = { kind: game.kind, difficulty, seed };
      const reply = await handIn({ puzzle: named, ...go, ...(isDaily && { daily: true }) });
      if (!isSolved) return;
      if (!reply) {
        outcome = t('puzzles.refused');
        return;
      }
      const { counted, progress } = reply;
      const { streak } = progress;
      // If the first answer was lost, the one to the repeat says that nothing more was counted.
      const hasGrown =
        counted || (!setback && streak.current > (before?.streak.current ?? Infinity));
      outcome = hasGrown
        ? t('puzzles.counted', { count: streak.current })
        : (setback ?? t('puzzles.not_counted'));
      isHandedIn = true;
    },
  });

  /** Worked out at each drawing, since midnight may pass before the win or after it. */
  function dayNews() {
    const own = isDaily && isHandedIn && ownProgress();
    if (!own) return { isWaiting: false, said: [] };
    const { daily, days, solved } = own;
    const isWaiting = !solved.includes(puzzleId({ ...puzzle, ...daily }));
    const next = isWaiting
      ? t('puzzles.daily_waiting')
      : t('puzzles.next_daily', { when: whenNextDaily() });
    return {
      isWaiting,
      said: [days.current > 1 && t('puzzles.days', { count: days.current }), next],
    };
  }

  const success = ({ isWaiting, said } = dayNews()) => ({
    detail: h('span', { key: outcome, drawn: keepButtonsInView }, inTurn(outcome, ...said)),
    actions: [
      button(
        isWaiting ? t('puzzles.daily_solve') : t('puzzles.next'),
        isWaiting ? revisit : () => nextPuzzle(game.kind, difficulty),
        { look: 'primary', icon: 'forward' },
      ),
      isDaily && rushLink(game.kind),
      link(
        t('puzzles.see_why'),
        pathOf('/analysis', exercise.line(), { at: String(moves.length) }),
      ),
    ],
  });

  return () => {
    page.title = facts(title(), GAMES[game.kind].name());
    return boardPage(game.kind, {
      isMyTurn: exercise.isMyTurn(),
      head: [
        boardTitle(
          title(),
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
          teaches() &&
            link(t('puzzles.set_a_class'), `/classes/set?puzzle=${puzzleId(puzzle)}`, {
              look: 'quiet',
              icon: 'people',
            }),
        ),
      ],
    });
  };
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
  return isSeed(seed) ? null : t('link.bad_seed', { most: LARGEST_SEED });
}

export default kindPage((page, kind) => {
  const { difficulty = '', seed } = page.params;
  const fault = seed && faultIn(difficulty, seed);
  if (fault) return () => noPuzzle(fault);
  const path = `puzzles/${kind}${seed ? `?${new URLSearchParams({ difficulty, seed })}` : '/daily'}`;
  followProgress(page.signal);
  const ready = fetched(async () => solve(page, await api(path)), page.signal);
  readTeaching();
  return () => withheldPage() || ready((draw) => draw(), noPuzzle);
});
