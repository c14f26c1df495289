// The way in for students and teachers.

/** @import { Kind } from '../../protocol.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { View } from '../../ui/router.js' */
import { GAMES, KINDS } from '../../games/index.js';
import { day } from '../../locales/format.js';
import { notLoaded } from '../../panels/dead-end.js';
import { gameBox, rulesPicture } from '../../panels/game-box.js';
import { nextStep, progress } from '../../state/progress.js';
import { h } from '../../ui/dom.js';
import { awaited, link, pageHead, section } from '../../ui/parts.js';
import { ownClasses } from '../class/links.js';

/** @param {Kind} kind */
async function loadLessonBox(kind) {
  const { promise, steps } = await GAMES[kind].loadLesson();
  const done = progress(kind, steps);
  const count = done.filter(Boolean).length;
  const action =
    count === 0 ? 'Start the lesson' : count < steps.length ? 'Carry on' : 'Take it again';
  const chart = steps.findIndex((step) => 'chart' in step);
  return gameBox(
    kind,
    { eyebrow: `Lesson in ${steps.length} steps`, motto: promise, figure: rulesPicture(kind) },
    h('p', null, GAMES[kind].explanation()),
    count > 0 &&
      h(
        'label.progress',
        null,
        `${count} of ${steps.length} done`,
        h('progress', { value: count, max: steps.length }),
      ),
    h(
      'div.ways',
      null,
      link(action, `/learn/${kind}/${nextStep(kind, steps)}`, { look: 'primary', icon: 'book' }),
      link(steps[chart]?.title ?? '', `/learn/${kind}/${chart + 1}`),
    ),
  );
}

/** @param {Child} lessonBoxes */
function overview(lessonBoxes) {
  const classes = ownClasses();
  return [
    pageHead(
      'Learn',
      'Both games have a secret. Find it, and no player can beat you from the right seat.',
    ),
    h('div.boxes.study-boxes', null, lessonBoxes),
    h(
      'div.columns',
      null,
      section(
        'Explore',
        null,
        h(
          'p',
          null,
          'Set up any start and play both sides. Every move is marked as winning or losing, with the reason.',
        ),
        h('div.row', null, link('Open the analysis board', '/analysis', { icon: 'eye' })),
      ),
      section(
        'Teach a class',
        null,
        h(
          'p',
          null,
          'One link gives each pupil their own match from the same position, and you see them all live. Nobody needs an account.',
        ),
        h(
          'div.row',
          null,
          KINDS.map((kind) =>
            link(`Set ${GAMES[kind].name()}`, `/play/${kind}?class=1`, { icon: 'people' }),
          ),
        ),
        classes.length > 0 &&
          h(
            'ul.card.rows.history',
            { 'aria-label': 'Your classes' },
            classes.map(({ at, kind, path }) =>
              h(
                'li',
                null,
                h(
                  'a',
                  { href: `#${path}` },
                  h('div', null, `${kind ? GAMES[kind].name() : 'Class'} wall`),
                  h('span.hint', null, day(at)),
                ),
              ),
            ),
          ),
      ),
    ),
  ];
}

/** @type {View} */
export default function learn(page) {
  page.title = 'Learn';
  const lessonBoxes = awaited(Promise.all(KINDS.map(loadLessonBox)));
  return () => lessonBoxes(overview, notLoaded);
}
