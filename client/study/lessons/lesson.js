// One step of a lesson.

/** @import { Chart } from '../../protocol.js' */
/** @import { KindName } from '../../games/rules.js' */
/** @import { Activity } from './activities.js' */
/** @import { LessonStep } from './course.js' */
import { KINDS } from '../../games/rules.js';
import { api } from '../../net/api.js';
import { navigate } from '../../router.js';
import { h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { awaited, deadEnd, loading } from '../../ui/parts.js';
import { analyse } from '../analyst.js';
import { brokenLink, desk, kindPage, link } from '../desk.js';
import { playing, probing } from './activities.js';
import { createChart } from './chart.js';
import { LESSONS, markDone, nextStep, progress } from './course.js';

/** @param {string} text */
function paragraph(text) {
  return h(
    'p',
    null,
    text.split('*').map((part, index) => (index % 2 ? h('strong', null, part) : part)),
  );
}

/**
 * @param {KindName} kind
 * @param {number} current
 */
function stepLinks(kind, current) {
  const done = progress(kind);
  return h(
    'nav.steps',
    { 'aria-label': 'Steps' },
    LESSONS[kind].steps.map(({ title }, index) =>
      h(
        'a',
        {
          href: `#/learn/${kind}/${index + 1}`,
          title,
          class: { done: done[index] },
          'aria-label': `Step ${index + 1}: ${title}${done[index] ? ', done' : ''}`,
          'aria-current': index + 1 === current ? 'step' : null,
        },
        done[index] && index + 1 !== current ? icon('check') : index + 1,
      ),
    ),
  );
}

/**
 * @param {KindName} kind
 * @param {number} place
 */
function onward(kind, place) {
  if (place < LESSONS[kind].steps.length)
    return link('Next step', `/learn/${kind}/${place + 1}`, { look: 'primary' });
  return [
    link('Try a dealt start', `/play/${kind}?bot=perfect`, { look: 'primary' }),
    link('Puzzles', '/puzzles'),
  ];
}

/**
 * @param {KindName} kind
 * @param {number} place
 * @param {LessonStep} step
 * @param {AbortSignal} signal
 * @returns {Promise<Activity>}
 */
async function prepare(kind, place, step, signal) {
  const { line } = step;
  const ways = { onDone: () => markDone(kind, place), onward: () => onward(kind, place) };
  if (line)
    return (step.probe ? probing : playing)({
      step,
      line,
      analysis: await analyse(line),
      signal,
      ...ways,
    });
  const chart = createChart(/** @type {Chart} */ (await api(`charts/${kind}`)));
  ways.onDone();
  return () => ({ felt: chart(), side: ways.onward() });
}

export default kindPage((page, kind) => {
  if (!page.params.step) {
    navigate(`/learn/${kind}/${nextStep(kind)}`, { replace: true });
    return loading;
  }
  const { steps } = LESSONS[kind];
  const place = Number(page.params.step);
  const step = steps[place - 1];
  if (!step) return brokenLink(page, `This lesson has steps 1 to ${steps.length}.`);
  page.title = `${step.title} · ${KINDS[kind].name}`;
  const ready = awaited(prepare(kind, place, step, page.signal));

  /** @param {Activity} activity */
  const draw = (activity) => {
    const { status, ...parts } = activity();
    const words = h(
      'div.lesson',
      null,
      h('p.eyebrow', null, `${KINDS[kind].name} · step ${place} of ${steps.length}`),
      stepLinks(kind, place),
      h('h1', null, step.title),
      step.text.map(paragraph),
    );
    return desk(kind, { ...parts, head: [words, status] });
  };
  return () => ready(draw, (problem) => deadEnd('This step did not load', problem));
});
