// The way in for students and teachers.

/** @import { KindName } from '../../games/rules.js' */
/** @import { View } from '../../router.js' */
import { KIND_NAMES, KINDS } from '../../games/rules.js';
import { h } from '../../ui/dom.js';
import { pageHead, section } from '../../ui/parts.js';
import { day } from '../../ui/words.js';
import { rulesPicture } from '../../views/game-box.js';
import { ownClasses } from '../classes/enrolment.js';
import { link, studyBox } from '../desk.js';
import { LESSONS, nextStep, progress } from './course.js';

/** @param {KindName} kind */
function lessonBox(kind) {
  const { promise, steps } = LESSONS[kind];
  const done = progress(kind);
  const count = done.filter(Boolean).length;
  const action =
    count === 0 ? 'Start the lesson' : count < steps.length ? 'Carry on' : 'Take it again';
  const chart = steps.findIndex(({ line }) => !line);
  return studyBox(
    kind,
    { eyebrow: `Lesson in ${steps.length} steps`, motto: promise, figure: rulesPicture(kind) },
    h('p', null, KINDS[kind].explanation),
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
      link(action, `/learn/${kind}/${nextStep(kind)}`, { look: 'primary', icon: 'book' }),
      link(steps[chart]?.title ?? '', `/learn/${kind}/${chart + 1}`),
    ),
  );
}

/** @type {View} */
export default function learn(page) {
  page.title = 'Learn';
  const classes = ownClasses();
  return () => [
    pageHead(
      'Learn',
      'Both games have a secret. Find it, and no player can beat you from the right seat.',
    ),
    h('div.boxes.study-boxes', null, KIND_NAMES.map(lessonBox)),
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
          KIND_NAMES.map((kind) =>
            link(`Set ${KINDS[kind].name}`, `/play/${kind}?class=1`, { icon: 'people' }),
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
                  h('div', null, `${kind ? KINDS[kind].name : 'Class'} wall`),
                  h('span.hint', null, day(at)),
                ),
              ),
            ),
          ),
      ),
    ),
  ];
}
