// The button that puts a position to one of the teacher's classes.

/** @import { Line } from '../games/interface.js' */
import { rulesOf } from '../games/index.js';
import { endOf } from '../games/line.js';
import { t } from '../locales/catalogue.js';
import { isolated } from '../locales/format.js';
import { request } from '../net/socket.js';
import { analyse } from '../state/analyses.js';
import { andBack } from '../state/at-device.js';
import { questionPath } from '../state/classroom.js';
import { taughtClasses } from '../state/pupils.js';
import { randomKey } from '../state/starting.js';
import { notifyFailure } from '../ui/announce.js';
import { openDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { button } from '../ui/parts.js';
import { current, navigate } from '../ui/router.js';
import { oneAtATime } from '../ui/taps.js';

export const ask = oneAtATime(
  async (/** @type {{ line: Line, id: string }} */ { line: { game, moves }, id }) => {
    const { page } = current;
    const asked = await request({ type: 'ask', class: id, game, moves, key: randomKey() }).catch(
      notifyFailure,
    );
    if (asked && !page?.signal.aborted && current.path !== questionPath(id))
      navigate(andBack(questionPath(id)));
  },
);

/**
 * Plays on perfectly until there is a won position with a choice. Null if the game ends first.
 * @param {Line} line
 * @param {number} fewest How many moves the line is to have at least.
 */
export async function nextDecision({ game, moves }, fewest = 0) {
  const line = { game, moves: [...moves] };
  for (;;) {
    const { hints, turn, winner } = await analyse(line);
    if (!hints) return null;
    const hasChoice = winner === turn && !rulesOf(game).onlyMove(endOf(line).position);
    if (hasChoice && line.moves.length >= fewest) return line;
    line.moves.push(hints.move);
  }
}

/** @param {Line} line */
async function chooseClass(line) {
  const classes = await taughtClasses();
  if (classes.length === 0) throw new Error(t('classes.none'));
  if (classes.length === 1) return ask({ line, id: classes[0]?.class ?? '' });
  const choices = () =>
    classes.map(({ class: id, title }) =>
      button(isolated(title), () => ask({ line, id }), { key: id }),
    );
  openDialog(t('question.which_class'), () => h('div.form', null, choices()));
}

/**
 * @param {Line} line
 * @param {string} [id] The class's, for one of its tasks. That may begin with the bot's move or a
 *   forced one, so its first choice is asked. Without a class, the teacher chooses one.
 */
export function askButton(line, id) {
  const send = async () =>
    id ? ask({ line: (await nextDecision(line)) ?? line, id }) : chooseClass(line);
  const act = () => send().catch(notifyFailure);
  return button(t('question.ask'), act, { look: 'quiet', icon: 'people' });
}
