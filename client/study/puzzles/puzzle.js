/** @import { Puzzle } from '../../protocol.js' */
/** @import { Page } from '../../router.js' */
import { KINDS, rulesOf } from '../../games/rules.js';
import { api } from '../../net/api.js';
import { h } from '../../ui/dom.js';
import { token } from '../../ui/icons.js';
import { awaited, button, deadEnd } from '../../ui/parts.js';
import { desk, deskTitle, kindPage, link, panel, shareButton } from '../desk.js';
import { createExercise } from '../exercise.js';
import { pathOf } from '../line.js';
import { recallCount } from '../shelf.js';
import { createCrib } from '../values.js';
import { difficultyButtons, nextPuzzle } from './parts.js';
import { puzzlePath, score, streakBoard } from './streak.js';

/**
 * @param {Page} page
 * @param {Puzzle} puzzle
 */
function solve(page, puzzle) {
  const { game, moves, seat, difficulty } = puzzle;
  const title = page.params.seed ? 'Puzzle' : 'Puzzle of the day';
  const crib = createCrib(game);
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
  page.title = `${title} · ${KINDS[game.kind].name}`;

  const success = () => ({
    detail: hasCounted
      ? `Without a slip. Your streak is ${recallCount('streak')}.`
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
    desk(game.kind, {
      isMyTurn: exercise.isMyTurn(),
      head: [
        deskTitle(title, `Difficulty ${difficulty} · ${rulesOf(game).size}`),
        exercise.status(),
      ],
      felt: exercise.felt(success()),
      side: [
        exercise.slip(),
        exercise.hints(),
        panel(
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
          crib(),
          difficultyButtons(game.kind, difficulty),
        ),
        h(
          'div.row.actions',
          null,
          link('Lesson', `/learn/${game.kind}`, { look: 'quiet', icon: 'book' }),
          shareButton('Link to this puzzle', puzzlePath(puzzle)),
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
  const ready = awaited(asked.then((puzzle) => solve(page, puzzle)));
  const others = link('See the puzzles', '/puzzles', { look: 'primary' });
  return () =>
    ready(
      (draw) => draw(),
      (problem) => deadEnd('No such puzzle', problem, others),
    );
});
