// One step of a lesson.

/** @import { Kind } from '../../protocol.js' */
/** @import { Lesson, LessonStep } from '../../games/interface.js' */
/** @import { Page } from '../../ui/router.js' */
/** @import { Activity, Setting } from './activities.js' */
import { GAMES } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { api } from '../../net/api.js';
import { boardPage } from '../../panels/board-page.js';
import { brokenLink, deadEnd, withCode } from '../../panels/dead-end.js';
import { analyse } from '../../state/analyses.js';
import { fetched } from '../../state/loading.js';
import { markDone, nextStep, progress } from '../../state/progress.js';
import { h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { link, loading, stressed } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';
import { kindPage } from '../address.js';
import { playing, probing } from './activities.js';
import { createChart } from './chart.js';

/**
 * @param {Kind} kind
 * @param {LessonStep[]} steps
 * @param {number} current
 */
function stepLinks(kind, steps, current) {
  const done = progress(kind, steps);
  return h(
    'nav.steps',
    { 'aria-label': t('lesson.steps') },
    steps.map(({ title }, index) =>
      h(
        'a',
        {
          href: `#/learn/${kind}/${index + 1}`,
          title,
          class: { done: done[index] },
          'aria-label': done[index]
            ? t('lesson.step_done', { number: index + 1, title })
            : t('lesson.step', { number: index + 1, title }),
          'aria-current': index + 1 === current ? 'step' : null,
        },
        done[index] && index + 1 !== current ? icon('check') : index + 1,
      ),
    ),
  );
}

/**
 * @param {Kind} kind
 * @param {LessonStep[]} steps
 * @param {number} place
 */
function onward(kind, steps, place) {
  if (place < steps.length)
    return link(t('lesson.next'), `/learn/${kind}/${place + 1}`, { look: 'primary' });
  return [
    link(t('lesson.dealt_start'), `/play/${kind}?bot=perfect`, { look: 'primary' }),
    link(t('puzzles.title'), '/puzzles'),
  ];
}

/**
 * @param {Kind} kind
 * @param {LessonStep} step
 * @param {Omit<Setting, 'step' | 'analysis'>} setting
 * @returns {Promise<Activity>}
 */
async function prepare(kind, step, setting) {
  if ('line' in step) {
    const activity = step.probe ? probing : playing;
    return activity({ step, analysis: await analyse(step.line), ...setting });
  }
  const chart = createChart(await api(`charts/${kind}`), step.chart);
  setting.onDone();
  return () => ({ felt: chart(), side: setting.onward() });
}

/**
 * @param {Page} page
 * @param {Kind} kind
 * @param {Lesson} lesson
 */
function stepPage(page, kind, { steps }) {
  if (!page.params.step) {
    navigate(`/learn/${kind}/${nextStep(kind, steps)}`, { replace: true });
    return loading;
  }
  const place = Number(page.params.step);
  const step = steps[place - 1];
  if (!step) return brokenLink(page, t('link.no_such_step', { count: steps.length }));
  page.title = facts(step.title, GAMES[kind].name());
  const ready = fetched(
    () =>
      prepare(kind, step, {
        signal: page.signal,
        onDone: () => markDone(kind, place),
        onward: () => onward(kind, steps, place),
      }),
    page.signal,
  );

  /** @param {Activity} activity */
  const draw = (activity) => {
    const { status, ...parts } = activity();
    const words = h(
      'div.lesson',
      null,
      h(
        'p.eyebrow',
        null,
        facts(GAMES[kind].name(), t('lesson.place', { number: place, count: steps.length })),
      ),
      stepLinks(kind, steps, place),
      h('h1', null, step.title),
      step.text.map((text) => h('p', null, stressed(text))),
    );
    return boardPage(kind, { ...parts, head: [words, status] });
  };
  return () => ready(draw, (problem) => deadEnd(t('lesson.not_loaded'), problem));
}

export default kindPage((page, kind) => {
  return withCode(page, GAMES[kind].loadLesson(), (lesson) => stepPage(page, kind, lesson));
});
