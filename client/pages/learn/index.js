// The way in for students and teachers.

/** @import { Kind } from '../../protocol.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { View } from '../../ui/router.js' */
import { GAMES, KINDS } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { day } from '../../locales/format.js';
import { withCode } from '../../panels/dead-end.js';
import { gameBox, rulesPicture } from '../../panels/game-box.js';
import { nextStep, progress } from '../../state/progress.js';
import { h } from '../../ui/dom.js';
import { link, pageHead, section } from '../../ui/parts.js';
import { ownClasses } from '../class/links.js';

/** @param {Kind} kind */
async function loadLessonBox(kind) {
  const { promise, steps } = await GAMES[kind].loadLesson();
  const done = progress(kind, steps);
  const count = done.filter(Boolean).length;
  const action =
    count === 0 ? t('learn.start') : count < steps.length ? t('learn.carry_on') : t('learn.again');
  const chart = steps.findIndex((step) => 'chart' in step);
  return gameBox(
    kind,
    {
      eyebrow: t('learn.steps', { count: steps.length }),
      motto: promise,
      figure: rulesPicture(kind),
    },
    h('p', null, GAMES[kind].explanation()),
    count > 0 &&
      h(
        'label.progress',
        null,
        t('learn.progress', { count, steps: steps.length }),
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
    pageHead(t('learn.title'), t('learn.lead')),
    h('div.boxes.study-boxes', null, lessonBoxes),
    h(
      'div.columns',
      null,
      section(
        t('learn.explore'),
        null,
        h('p', null, t('learn.explore_about')),
        h('div.row', null, link(t('learn.open_analysis'), '/analysis', { icon: 'eye' })),
      ),
      section(
        t('learn.teach'),
        null,
        h('p', null, t('learn.teach_about')),
        h(
          'div.row',
          null,
          KINDS.map((kind) =>
            link(t('learn.set_game', { game: GAMES[kind].name() }), `/play/${kind}?class=1`, {
              icon: 'people',
            }),
          ),
        ),
        classes.length > 0 &&
          h(
            'ul.card.rows.history',
            { 'aria-label': t('learn.your_classes') },
            classes.map(({ at, kind, path }) =>
              h(
                'li',
                null,
                h(
                  'a',
                  { href: `#${path}` },
                  h(
                    'div',
                    null,
                    kind ? t('learn.wall_of', { game: GAMES[kind].name() }) : t('class.wall'),
                  ),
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
  page.title = t('learn.title');
  return withCode(page, Promise.all(KINDS.map(loadLessonBox)), (boxes) => () => overview(boxes));
}
