// The wall of a released class link: every pupil's latest match, live.

/** @import { MatchView } from '../../protocol.js' */
import { isKnown } from '../../games/index.js';
import { moverOf, pathOf, upTo } from '../../games/line.js';
import { t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { lineName } from '../../panels/board-page.js';
import { LEVEL_WORDS } from '../../panels/levels.js';
import { playerName } from '../../panels/players.js';
import { createShare } from '../../panels/share.js';
import { createBoards, isWon, pupilSeat } from '../../state/boards.js';
import { pollGroup } from '../../state/group.js';
import { h } from '../../ui/dom.js';
import { checkbox } from '../../ui/forms.js';
import { icon } from '../../ui/icons.js';
import { card, empty, link, loading, pageHead, retrying, section } from '../../ui/parts.js';
import { classPage } from './links.js';
import { standing, tile } from './tile.js';
import './parts.js';

export default classPage((page, { group, line, seat, bot }) => {
  page.title = t('class.wall');
  const wall = createBoards(page.signal);
  const share = createShare(t('class.link'));
  const [position, { opponent }] = [lineName(line), LEVEL_WORDS[bot]()];
  const lead =
    seat === moverOf(line)
      ? t('class.pupils_move_first', { position, opponent })
      : t('class.pupils_move_second', { position, opponent });

  /**
   * A rematch, a retry from the middle and an edited link all carry the label, but are not the task.
   * @param {MatchView} match
   */
  const isTask = (match) =>
    match.seats[1 - seat]?.bot === bot &&
    pathOf('', upTo(match, match.opening)) === pathOf('', line);
  const isSolved = (/** @type {MatchView} */ match) => isTask(match) && isWon(match);

  /** @type {Map<string, number>} */
  const tryNumbers = new Map();
  const poll = pollGroup(group, page.signal, (pupils) => {
    const all = pupils.map((tries) => tries.filter(isKnown));
    for (const tries of all) {
      for (const [index, { match }] of tries.entries()) tryNumbers.set(match, index + 1);
    }
    wall.show(all.flatMap((tries) => tries.find(isSolved) ?? tries.at(-1) ?? []));
  });

  /** @param {MatchView} match */
  function pupilTile(match) {
    const analyst = wall.boards.get(match.match)?.analyst;
    const player = match.seats[pupilSeat(match)];
    const number = tryNumbers.get(match.match) ?? 1;
    const moves = t('match.moves', { count: match.ply - match.opening });
    return tile(
      match,
      player && playerName(player, { marked: false }),
      !isTask(match) && h('span.verdict', null, t('class.other_position')),
      isSolved(match) && h('span.verdict.kept_the_win', null, icon('crown'), t('class.won')),
      isTask(match) && !isWon(match) && analyst && standing(match, analyst),
      h('p.hint', null, facts(moves, number > 1 && t('class.try', { number }))),
    );
  }

  return () => {
    const matches = [...wall.boards.values()].flatMap(({ match }) => match ?? []);
    const won = matches.filter(isSolved).length;
    const playing = matches.filter(({ result }) => !result).length;
    return [
      pageHead(t('class.wall'), lead),
      h(
        'div.classroom',
        null,
        section(
          t('class.pupils'),
          checkbox(t('class.switch'), wall.isJudging, wall.setJudging),
          retrying(poll.problem),
          !poll.isRead && loading(),
          poll.isRead && matches.length === 0 && empty(t('class.nobody_yet')),
          matches.length > 0 && [
            h('p', { role: 'status' }, t('class.tally', { count: matches.length, playing, won })),
            h(
              'ul.wall',
              null,
              matches.map((match) => h('li', null, pupilTile(match))),
            ),
          ],
        ),
        h(
          'div.class-side',
          null,
          card(
            t('class.link'),
            h('h2', null, t('class.hand_out')),
            share(pathOf(`/class/${group}`, line, { seat: String(seat), bot })),
            h('p.hint', null, t('class.no_marks')),
            link(t('set.title'), pathOf('/classes/set', line, { seat: String(seat), bot })),
          ),
        ),
      ),
    ];
  };
});
