// Where a released class link leads: a name for the teacher's wall, then the pupil's own match.

import { GAMES } from '../../games/index.js';
import { endOf, moverOf } from '../../games/line.js';
import { t } from '../../locales/catalogue.js';
import { session } from '../../net/session.js';
import { createBoard } from '../../panels/board.js';
import { boardPage, boardTitle, lineName } from '../../panels/board-page.js';
import { LEVEL_WORDS } from '../../panels/levels.js';
import { attend } from '../../state/classes.js';
import { playUnder } from '../../state/pupils.js';
import { h } from '../../ui/dom.js';
import { createForm, field } from '../../ui/forms.js';
import { card, loading } from '../../ui/parts.js';
import { classPage } from './links.js';

export default classPage((page, { group, line, seat, bot }) => {
  page.title = t('class.match');
  const { game } = line;
  const board = createBoard();
  const step = endOf(line);
  const { opponent } = LEVEL_WORDS[bot]();
  const task =
    seat === moverOf(line)
      ? t('class.you_move_first', { opponent })
      : t('class.you_move_second', { opponent });
  const form = createForm(async (read) => {
    await playUnder(read('name').trim());
    // The key makes the link lead back to the same match, however often it is opened.
    await attend({ ...line, seat, bot, group, key: `class/${group}` });
  });

  /** Fixed once known, so that a change of player does not disturb the form. */
  let value = /** @type {string | undefined} */ (undefined);

  return () => {
    const { me } = session;
    value ??= me?.stock_name ? '' : me?.name;
    const name = field(t('class.your_name'), {
      name: 'name',
      value,
      autocomplete: 'given-name',
    });
    return boardPage(game.kind, {
      head: [
        boardTitle(t('class.match'), lineName(line)),
        card(
          t('class.join'),
          h('p', null, task),
          value === undefined ? loading() : form(t('class.go'), name),
        ),
      ],
      felt: board({ game, ...step }),
      side: h('p.hint', null, GAMES[game.kind].explanation()),
    });
  };
});
