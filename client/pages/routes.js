// Every page, and the links to them in the header.

/** @import { Resolve, View } from '../ui/router.js' */
import { t } from '../locales/catalogue.js';
import { codeFrom } from '../net/code.js';
import { deadEnd, notLoaded } from '../panels/dead-end.js';
import { admitOnSharedDevice } from '../state/at-device.js';
import { loading } from '../ui/parts.js';
import home from './home.js';
import match from './match.js';

/**
 * Patterns of the path after the `#`; a `:name` segment is a parameter. Playing is loaded up
 * front, so that it works through an outage, and the rest on first use.
 * @type {Record<string, () => View | Promise<{ default: View }>>}
 */
const ROUTES = {
  '/': () => home,
  '/match/:id': () => match,
  '/watch': () => import('./watch.js'),
  '/channel': () => import('./channel.js'),
  '/tournaments': () => import('./tournaments/index.js'),
  '/tournament/:id': () => import('./tournaments/tournament.js'),
  '/tournament/:id/projector': () => import('./tournaments/projector.js'),
  '/leaderboard': () => import('./leaderboard.js'),
  '/player/:id': () => import('./profile/index.js'),
  '/challenge/:id': () => import('./challenge.js'),
  '/account': () => import('./account.js'),
  '/rules': () => import('./rules.js'),
  '/moderation(/:tab)?': () => import('./moderation/index.js'),
  '/play/:kind(/:sizes)?': () => import('./setup.js'),
  '/local/:kind(/:sizes)?': () => import('./local.js'),
  '/analysis(/:kind/:sizes)?': () => import('./analysis.js'),
  '/puzzles': () => import('./puzzles/index.js'),
  '/puzzles/:kind/(daily|:difficulty/:seed)': () => import('./puzzles/puzzle.js'),
  '/rush/:kind(/:seed(/:score)?)?': () => import('./rush/index.js'),
  '/learn': () => import('./learn/index.js'),
  '/learn/:kind(/:step)?': () => import('./learn/step.js'),
  '/judge(/:problem)?': () => import('./judge.js'),
  '/classes': () => import('./class/index.js'),
  '/classes/set(/:kind/:sizes)?': () => import('./class/set.js'),
  '/join/:code(/:assignment)?': () => import('./class/door.js'),
  '/class/:id': () => import('./class/room.js'),
  '/class/:id/roster': () => import('./class/add-pupils.js'),
  '/class/:id/gradebook': () => import('./class/gradebook.js'),
  '/class/:id/pupil/:pupil': () => import('./class/pupil.js'),
  '/class/:id/question': () => import('./class/question.js'),
  '/who': () => import('./class/who.js'),
  '/class/:id/codes': () => import('./class/slips.js'),
  '/assignment/:id': () => import('./class/assignment.js'),
  '/assignment/:id/wall': () => import('./class/wall.js'),
};

/** What is done on these pages counts towards somebody's progress, or takes it into an account. */
const CREDITED = /^\/(learn|puzzles|rush|account)/;

/** A link is marked as current on the paths that `covers` matches. */
export const NAVIGATION = [
  { label: () => t('shell.play'), path: '/', covers: /^\/($|play\/|local\/)/ },
  {
    label: () => t('shell.learn'),
    path: '/learn',
    covers: /^\/(learn|judge|class|join|assignment)/,
  },
  { label: () => t('shell.puzzles'), path: '/puzzles', covers: /^\/(puzzles|rush)/ },
  { label: () => t('shell.analysis'), path: '/analysis', covers: /^\/analysis/ },
  { label: () => t('shell.watch'), path: '/watch', covers: /^\/(watch|channel)/ },
  { label: () => t('shell.tournaments'), path: '/tournaments', covers: /^\/tournament/ },
  { label: () => t('shell.leaderboard'), path: '/leaderboard', covers: /^\/leaderboard/ },
];

/** @type {View} */
function notFound(page) {
  page.title = t('dead_end.not_found');
  return () => deadEnd(t('dead_end.nothing_here'), t('dead_end.no_page'));
}

/**
 * @param {View} view
 * @returns {View}
 */
const creditedPage = (view) => (page) =>
  page.query.has('assignment') || admitOnSharedDevice(page) ? view(page) : loading;

/** @type {Resolve} */
export async function resolveRoute(path) {
  for (const [pattern, load] of Object.entries(ROUTES)) {
    const found = new RegExp(`^${pattern.replace(/:(\w+)/g, '(?<$1>[^/]+)')}/?$`, 'i').exec(path);
    if (!found) continue;
    const [page, params] = [load(), { ...found.groups }];
    if (typeof page === 'function') return { view: page, params };
    const { default: view } = await codeFrom(page).catch(() => ({ default: notLoaded }));
    return { view: CREDITED.test(path) ? creditedPage(view) : view, params };
  }
  return { view: notFound, params: {} };
}
