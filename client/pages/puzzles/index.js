/** @import { Kind, Puzzle } from '../../protocol.js' */
/** @import { View } from '../../ui/router.js' */
import { KINDS } from '../../games/index.js';
import { plural } from '../../locales/format.js';
import { api } from '../../net/api.js';
import { picture } from '../../panels/board.js';
import { gameBox } from '../../panels/game-box.js';
import { wasSolved } from '../../state/streak.js';
import { h } from '../../ui/dom.js';
import { awaited, link, pageHead } from '../../ui/parts.js';
import { difficultyButtons, streakBoard } from './parts.js';

/**
 * @param {Kind} kind
 * @param {Puzzle} daily
 */
function puzzleBox(kind, daily) {
  const isSolved = wasSolved(daily);
  const path = `/puzzles/${kind}/daily`;
  return gameBox(
    kind,
    {
      eyebrow: 'Puzzle of the day',
      motto: isSolved
        ? 'Solved. Another comes tomorrow.'
        : `${plural(daily.difficulty, 'decision')} to get right.`,
      figure: h(
        'figure.example',
        { class: kind },
        picture({ game: daily.game, position: daily.position }),
      ),
    },
    isSolved
      ? link('Play today’s again', path, { icon: 'check' })
      : link('Solve today’s puzzle', path, { look: 'primary', icon: 'bulb' }),
    difficultyButtons(kind),
  );
}

/** @type {View} */
export default function puzzles(page) {
  page.title = 'Puzzles';
  /** @type {Promise<Puzzle>[]} */
  const asked = KINDS.map((kind) => api(`puzzles/${kind}/daily`));
  const dailies = awaited(Promise.all(asked));
  return () => [
    pageHead(
      'Puzzles',
      'You can win every one. Prove it, move by move, against the perfect bot.',
      streakBoard(),
    ),
    dailies((all) =>
      h(
        'div.boxes.study-boxes',
        null,
        all.map((daily) => puzzleBox(daily.game.kind, daily)),
      ),
    ),
    h(
      'p.hint.footnote',
      null,
      'A puzzle solved with no wrong move and no hint adds to your streak. A wrong move ends it. New to these games? ',
      h('a', { href: '#/learn' }, 'Take a lesson first.'),
    ),
  ];
}
