// The way in for students and teachers.

/** @import { Kind } from '../../protocol.js' */
/** @import { Lesson } from '../../games/interface.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { View } from '../../ui/router.js' */
import { GAMES, KINDS } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { withCode } from '../../panels/dead-end.js';
import { gameBox, rulesPicture } from '../../panels/game-box.js';
import { followProgress, nextStep, stepsDone } from '../../state/progress.js';
import { h } from '../../ui/dom.js';
import { link, pageHead, section } from '../../ui/parts.js';

/**
 * @param {Kind} kind
 * @param {Lesson} lesson
 */
function lessonBox(kind, { promise, steps }) {
  const done = stepsDone(kind);
  const count = done.size;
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
      link(action, `/learn/${kind}/${nextStep(done, steps)}`, { look: 'primary', icon: 'book' }),
      link(steps[chart]?.title ?? '', `/learn/${kind}/${chart + 1}`),
    ),
  );
}

/** @param {Child} lessonBoxes */
function overview(lessonBoxes) {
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
        t('learn.program'),
        null,
        h('p', null, t('learn.program_about')),
        h('div.row', null, link(t('judge.title'), '/judge', { icon: 'check' })),
      ),
      section(
        t('learn.teach'),
        null,
        h('p', null, t('learn.teach_about')),
        h(
          'div.row',
          null,
          link(t('learn.your_classes'), '/classes', { icon: 'people' }),
          KINDS.map((kind) =>
            link(t('learn.set_game', { game: GAMES[kind].name() }), `/classes/set?lesson=${kind}`, {
              look: 'quiet',
            }),
          ),
        ),
      ),
    ),
  ];
}

/** @type {View} */
export default function learn(page) {
  page.title = t('learn.title');
  followProgress(page.signal);
  const loading = KINDS.map(async (kind) => ({ kind, lesson: (await GAMES[kind].loadLesson())() }));
  return withCode(
    page,
    Promise.all(loading),
    (all) => () => overview(all.map(({ kind, lesson }) => lessonBox(kind, lesson))),
  );
}
