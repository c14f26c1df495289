// The button that puts a position to one of the teacher's classes.

/** @import { Line } from '../games/interface.js' */
import { t } from '../locales/catalogue.js';
import { isolated } from '../locales/format.js';
import { request } from '../net/socket.js';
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
 * @param {string} [id] The class's. Without it, the teacher chooses.
 */
export function askButton(line, id) {
  const act = () => (id ? ask({ line, id }) : chooseClass(line).catch(notifyFailure));
  return button(t('question.ask'), act, { look: 'quiet', icon: 'people' });
}
