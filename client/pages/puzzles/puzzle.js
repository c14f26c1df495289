/** @import { Puzzle } from '../../protocol.js' */
/** @import { Page } from '../../ui/router.js' */
import { GAMES, rulesOf } from '../../games/index.js';
import { pathOf } from '../../games/line.js';
import { api } from '../../net/api.js';
import { boardPage, boardTitle } from '../../panels/board-page.js';
import { deadEnd } from '../../panels/dead-end.js';
import { createExercise } from '../../panels/exercise.js';
import { shareButton } from '../../panels/share.js';
import { puzzleId, score, streak } from '../../state/streak.js';
import { h } from '../../ui/dom.js';
import { token } from '../../ui/icons.js';
import { awaitedView, button, card, link } from '../../ui/parts.js';
import { kindPage } from '../address.js';
import { difficultyButtons, nextPuzzle, streakBoard } from './parts.js';

/**
 * @param {Page} page
 * @param {Puzzle} puzzle
 */
function solve(page, puzzle) {
  const { game, moves, seat, difficulty } = puzzle;
  const title = page.params.seed ? 'Puzzle' : 'Puzzle of the day';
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
  page.title = `${title} · ${GAMES[game.kind].name()}`;

  const success = () => ({
    detail: hasCounted
      ? `Without a slip. Your streak is ${streak().current}.`
      : 'A first try without a hint adds to your streak.',
    actions: [
      button('Next puzzle', () => nextPuzzle(game.kind, difficulty), {
        look: 'primary',
        icon: 'forward',
      }),
      link('See why', pathOf('/analysis', exercise.line(), { at: String(moves.length) })),
    ],
  });

  return () =>
    boardPage(game.kind, {
      isMyTurn: exercise.isMyTurn(),
      head: [
        boardTitle(title, `Difficulty ${difficulty} · ${rulesOf(game).describeStart()}`),
        exercise.status(),
      ],
      felt: exercise.felt(success()),
      side: [
        exercise.slip(),
        exercise.hints(),
        card(
          'Puzzles',
          h(
            'div.section-head',
            null,
            h(
              'p.ruling',
              null,
              'You play',
              token(seat),
              h('span.visually-hidden', null, seat ? 'second' : 'first'),
            ),
            streakBoard(),
          ),
          reference?.(),
          difficultyButtons(game.kind, difficulty),
        ),
        h(
          'div.row.actions',
          null,
          link('Lesson', `/learn/${game.kind}`, { look: 'quiet', icon: 'book' }),
          shareButton('Link to this puzzle', `/puzzles/${puzzleId(puzzle)}`),
          link('Set a class', pathOf('/play', { game, moves }, { class: '1', bot: 'perfect' }), {
            look: 'quiet',
            icon: 'people',
          }),
        ),
      ],
    });
}

export default kindPage((page, kind) => {
  const { difficulty = '', seed } = page.params;
  /** @type {Promise<Puzzle>} */
  const asked = api(
    `puzzles/${kind}${seed ? `?${new URLSearchParams({ difficulty, seed })}` : '/daily'}`,
  );
  const ready = asked.then((puzzle) => solve(page, puzzle));
  const others = link('See the puzzles', '/puzzles', { look: 'primary' });
  return awaitedView(ready, (problem) => deadEnd('No such puzzle', problem, others));
});
