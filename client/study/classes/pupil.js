// Where a class link leads: a name for the teacher's wall, then the pupil's own match.

import { createBoard } from '../../boards/board.js';
import { KINDS } from '../../games/rules.js';
import { request } from '../../net/socket.js';
import { store } from '../../state/store.js';
import { h } from '../../ui/dom.js';
import { createForm, field } from '../../ui/forms.js';
import { loading } from '../../ui/parts.js';
import { desk, deskTitle, lineName, panel } from '../desk.js';
import { endOf, moverOf } from '../line.js';
import { attend, classPage } from './enrolment.js';

export default classPage((page, { group, line, seat, bot }) => {
  page.title = 'Class match';
  const { game } = line;
  const board = createBoard();
  const step = endOf(line);
  const form = createForm(async (read) => {
    const name = read('name');
    if (!store.me?.account && name !== store.me?.name) await request({ type: 'rename', name });
    // The key makes the link lead back to the same match, however often it is opened.
    await attend({ ...line, seat, bot, group, key: `class/${group}` });
  });

  return () => {
    const { me } = store;
    const order = seat === moverOf(line) ? 'first' : 'second';
    const value = /^Guest \d+$/.test(me?.name ?? '') ? '' : me?.name;
    const name = field('Your name, for your teacher', {
      name: 'name',
      value,
      autocomplete: 'given-name',
    });
    return desk(game.kind, {
      head: [
        deskTitle('Class match', lineName(line)),
        panel(
          'Join',
          h('p', null, `You play the ${bot} bot from this position, and you move ${order}.`),
          me ? form('Go to my match', !me.account && name) : loading(),
        ),
      ],
      felt: board({ game, ...step }),
      side: h('p.hint', null, KINDS[game.kind].explanation),
    });
  };
});
