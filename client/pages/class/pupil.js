// Where a class link leads: a name for the teacher's wall, then the pupil's own match.

import { GAMES } from '../../games/index.js';
import { endOf, moverOf } from '../../games/line.js';
import { session } from '../../net/session.js';
import { request } from '../../net/socket.js';
import { createBoard } from '../../panels/board.js';
import { boardPage, boardTitle, lineName } from '../../panels/board-page.js';
import { attend } from '../../state/classes.js';
import { h } from '../../ui/dom.js';
import { createForm, field } from '../../ui/forms.js';
import { card, loading } from '../../ui/parts.js';
import { classPage } from './links.js';

export default classPage((page, { group, line, seat, bot }) => {
  page.title = 'Class match';
  const { game } = line;
  const board = createBoard();
  const step = endOf(line);
  const form = createForm(async (read) => {
    const name = read('name');
    if (!session.me?.account && name !== session.me?.name) await request({ type: 'rename', name });
    // The key makes the link lead back to the same match, however often it is opened.
    await attend({ ...line, seat, bot, group, key: `class/${group}` });
  });

  return () => {
    const { me } = session;
    const order = seat === moverOf(line) ? 'first' : 'second';
    const value = /^Guest \d+$/.test(me?.name ?? '') ? '' : me?.name;
    const name = field('Your name, for your teacher', {
      name: 'name',
      value,
      autocomplete: 'given-name',
    });
    return boardPage(game.kind, {
      head: [
        boardTitle('Class match', lineName(line)),
        card(
          'Join',
          h('p', null, `You play the ${bot} bot from this position, and you move ${order}.`),
          me ? form('Go to my match', !me.account && name) : loading(),
        ),
      ],
      felt: board({ game, ...step }),
      side: h('p.hint', null, GAMES[game.kind].explanation()),
    });
  };
});
