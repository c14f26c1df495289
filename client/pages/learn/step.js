// One step of a lesson.

/** @import { Kind, Lesson as Positions } from '../../protocol.js' */
/** @import { ChartStep, Lesson, LessonStep } from '../../games/interface.js' */
/** @import { Page } from '../../ui/router.js' */
/** @import { Course } from './course.js' */
/** @import { Activity, Setting } from './activities.js' */
import { GAMES } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { api } from '../../net/api.js';
import { boardPage } from '../../panels/board-page.js';
import { brokenLink, deadEnd, withCode } from '../../panels/dead-end.js';
import { climb } from '../../panels/ladder.js';
import { withheldPage } from '../../panels/withheld.js';
import { analyse } from '../../state/analyses.js';
import { fetched } from '../../state/loading.js';
import { nextStep } from '../../state/progress.js';
import { readTeaching, teaches } from '../../state/teaching.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { button, link, loading, stressed } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';
import { kindPage } from '../address.js';
import { playing, probing } from './activities.js';
import { createChart } from './chart.js';
import { openCourse } from './course.js';
import { createReadOn } from './read-on.js';

await addStylesheet(new URL('../../styles/lessons.css', import.meta.url));

/**
 * @param {Course} course
 * @param {LessonStep[]} steps
 * @param {number} current
 */
function stepLinks(course, steps, current) {
  const all = course.done();
  const done = steps.map((_, index) => all.has(index + 1));
  return h(
    'nav.steps',
    { 'aria-label': t('lesson.steps') },
    steps.map(
      ({ title }, index) =>
        course.isSet(index + 1) &&
        h(
          'a',
          {
            href: `#${course.pathTo(index + 1)}`,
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
 * The steps that are done, or need not be.
 * @param {Course} course
 * @param {LessonStep[]} steps
 */
function settled({ done, isSet }, steps) {
  return new Set(
    steps.map((_, index) => index + 1).filter((step) => done().has(step) || !isSet(step)),
  );
}

/**
 * @param {Kind} kind
 * @param {Course} course
 * @param {LessonStep[]} steps
 * @param {number} place
 */
function onward(kind, course, steps, place) {
  const { assignment, pathTo, isSet } = course;
  const next = steps.findIndex((_, index) => index >= place && isSet(index + 1)) + 1;
  if (assignment?.isPupil) {
    if (settled(course, steps).size >= steps.length)
      return link(t('result.to_assignment'), assignment.path, { look: 'primary' });
    // A task needs all of its steps, so the last leads to any that was skipped.
    const step = nextStep(settled(course, steps), steps);
    if (!next) return link(t('lesson.skipped', { step }), pathTo(step), { look: 'primary' });
  }
  if (next) return link(t('lesson.next'), pathTo(next), { look: 'primary' });
  return [
    button(t('lesson.to_ladder'), () => climb(kind), { look: 'primary', icon: 'bot' }),
    link(t('puzzles.title'), '/puzzles'),
  ];
}

/** The server's lessons, which do not change under a page. @type {Map<Kind, Positions>} */
const positions = new Map();

/**
 * @param {Kind} kind
 * @param {() => LessonStep} step
 * @param {number} place
 * @param {Omit<Setting, 'step' | 'line' | 'analysis'>} setting
 * @returns {Promise<Activity>}
 */
async function prepare(kind, step, place, setting) {
  if ('chart' in step()) {
    const style = () => /** @type {ChartStep} */ (step()).chart;
    const chart = createChart(await api(`charts/${kind}`), style, setting.onward);
    if (!setting.signal.aborted) setting.handIn({}, true);
    return () => ({ felt: chart(), side: null });
  }
  /** @type {Positions} */
  const lesson = positions.get(kind) ?? (await api(`lessons/${kind}`));
  positions.set(kind, lesson);
  const set = lesson.steps[place - 1];
  if (!set || set.goal === 'read') throw new Error(t('net.not_understood'));
  const line = { game: set.game, moves: set.moves };
  const activity = set.goal === 'value' ? probing : playing;
  return activity({ step, line, analysis: await analyse(line), ...setting });
}

/**
 * @param {Kind} kind
 * @param {Course} course
 */
function courseLine(kind, { assignment }) {
  if (!assignment) {
    const path = `/classes/set?lesson=${kind}`;
    return (
      teaches() &&
      h('div.row', null, link(t('puzzles.set_a_class'), path, { look: 'quiet', icon: 'people' }))
    );
  }
  return h(
    'p.for-task',
    null,
    h('a', { href: `#${assignment.path}` }, icon('back'), h('bdi', null, assignment.title)),
    !assignment.isPupil && h('span.hint', null, t('lesson.not_a_pupil')),
  );
}

/**
 * @param {Page} page
 * @param {Kind} kind
 * @param {() => LessonStep[]} allSteps
 */
async function openStep(page, kind, allSteps) {
  const course = await openCourse(page, kind);
  if (!course) return loading;
  const place = Number(page.params.step);
  const first = allSteps()[place - 1];
  if (!first) {
    const path = course.pathTo(nextStep(settled(course, allSteps()), allSteps()));
    if (!page.signal.aborted) navigate(path, { replace: true });
    return loading;
  }
  const worded = () => allSteps()[place - 1] ?? first;
  const activity = await prepare(kind, worded, place, {
    signal: page.signal,
    handIn: (go, isSolved) => course.handIn(place, go, isSolved),
    hintsAreOff: course.hintsAreOff,
    onward: () => onward(kind, course, allSteps(), place),
  });

  const readOn = createReadOn(page.signal);
  page.holdsWork = true;

  return () => {
    const [step, steps] = [worded(), allSteps()];
    page.title = facts(step.title, GAMES[kind].name());
    const { status, side, ...parts } = activity();
    const words = h(
      'div.lesson',
      { 'data-shows': 'question' in step || 'gauge' in step ? 'question' : null },
      course.assignment
        ? courseLine(kind, course)
        : h(
            'p.eyebrow',
            null,
            facts(GAMES[kind].name(), t('lesson.place', { number: place, count: steps.length })),
          ),
      stepLinks(course, steps, place),
      h('h1', null, step.title),
      step.text.map((text) => h('p', null, stressed(text))),
    );
    return boardPage(kind, {
      ...parts,
      head: [words, status],
      cue: readOn(),
      side: [side, !course.assignment && courseLine(kind, course)],
    });
  };
}

/**
 * @param {Page} page
 * @param {Kind} kind
 * @param {() => Lesson} lesson
 */
function stepPage(page, kind, lesson) {
  const { step } = page.params;
  let [{ steps }, wordedIn] = [lesson(), t('format.locale')];
  function allSteps() {
    if (wordedIn !== t('format.locale')) [{ steps }, wordedIn] = [lesson(), t('format.locale')];
    return steps;
  }
  if (step && !steps[Number(step) - 1])
    return brokenLink(page, t('link.no_such_step', { count: steps.length }));
  const ready = fetched(() => openStep(page, kind, allSteps), page.signal);
  readTeaching();
  return () =>
    withheldPage() ||
    ready(
      (draw) => draw(),
      (problem) => deadEnd(t('lesson.not_loaded'), problem),
    );
}

export default kindPage((page, kind) => {
  return withCode(page, GAMES[kind].loadLesson(), (lesson) => stepPage(page, kind, lesson));
});
