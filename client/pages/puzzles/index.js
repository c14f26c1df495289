/** @import { Kind, Puzzle } from '../../protocol.js' */
/** @import { View } from '../../ui/router.js' */
import { KINDS } from '../../games/index.js';
import { sentenceGap, t } from '../../locales/catalogue.js';
import { api } from '../../net/api.js';
import { picture } from '../../panels/board.js';
import { gameBox } from '../../panels/game-box.js';
import { rushLink } from '../../panels/ladder.js';
import { fetched } from '../../state/loading.js';
import { followProgress, ownProgress, puzzleId } from '../../state/progress.js';
import { h, redraw } from '../../ui/dom.js';
import { link, pageHead } from '../../ui/parts.js';
import { difficultyButtons, streakBoard, whenNextDaily } from './parts.js';

/**
 * @param {Kind} kind
 * @param {Puzzle} daily
 */
function puzzleBox(kind, daily) {
  const isSolved = ownProgress()?.solved.includes(puzzleId(daily));
  const path = `/puzzles/${kind}/daily`;
  return gameBox(
    kind,
    {
      eyebrow: t('puzzles.daily'),
      motto: isSolved
        ? t('puzzles.daily_solved', { when: whenNextDaily() })
        : t('puzzles.decisions', { count: daily.difficulty }),
      figure: h(
        'figure.example',
        { class: kind },
        picture({ game: daily.game, position: daily.position }),
      ),
    },
    isSolved
      ? link(t('puzzles.daily_again'), path, { icon: 'check' })
      : link(t('puzzles.daily_solve'), path, { look: 'primary', icon: 'bulb' }),
    rushLink(kind, isSolved),
    difficultyButtons(kind),
  );
}

/** @type {View} */
export default function puzzles(page) {
  page.title = t('puzzles.title');
  /** @type {(kind: Kind) => Promise<Puzzle>} */
  const dailyOf = (kind) => api(`puzzles/${kind}/daily`);
  let shownDay = Infinity;
  async function load() {
    shownDay = Infinity;
    const all = await Promise.all(KINDS.map(dailyOf));
    shownDay = Math.min(...all.map(({ seed }) => seed));
    return all;
  }
  let dailies = fetched(load, page.signal);
  followProgress(page.signal, ({ daily }) => {
    if (daily.seed <= shownDay) return;
    dailies = fetched(load, page.signal);
    redraw();
  });
  return () => [
    pageHead(t('puzzles.title'), t('puzzles.lead'), streakBoard(true)),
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
      t('puzzles.streak_rules'),
      sentenceGap(),
      h('a', { href: '#/learn' }, t('puzzles.take_a_lesson')),
    ),
  ];
}
