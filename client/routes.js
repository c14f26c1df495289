// Every page, and the links to them in the header.

/** @import { View } from './router.js' */
import home from './views/home.js';
import match from './views/match.js';

/**
 * Patterns of the path after the `#`; a `:name` segment is a parameter. Playing is loaded up
 * front, so that it works through an outage, and the rest on first use.
 * @type {Record<string, () => Promise<{ default: View }>>}
 */
export const ROUTES = {
  '/': async () => ({ default: home }),
  '/match/:id': async () => ({ default: match }),
  '/watch': () => import('./views/watch.js'),
  '/channel': () => import('./views/channel.js'),
  '/leaderboard': () => import('./views/leaderboard.js'),
  '/player/:id': () => import('./views/profile.js'),
  '/account': () => import('./views/account.js'),
  '/play/:kind(/:sizes)?': () => import('./study/setup.js'),
  '/analysis(/:kind/:sizes)?': () => import('./study/analysis-board.js'),
  '/puzzles': () => import('./study/puzzles/list.js'),
  '/puzzles/:kind/(daily|:difficulty/:seed)': () => import('./study/puzzles/puzzle.js'),
  '/learn': () => import('./study/lessons/learn.js'),
  '/learn/:kind(/:step)?': () => import('./study/lessons/lesson.js'),
  '/class/:group/:kind/:sizes': () => import('./study/classes/pupil.js'),
  '/wall/:group/:kind/:sizes': () => import('./study/classes/wall.js'),
};

/** A link is marked as current on the paths that `covers` matches. */
export const NAVIGATION = [
  { label: 'Play', path: '/', covers: /^\/($|play\/)/ },
  { label: 'Learn', path: '/learn', covers: /^\/(learn|wall)/ },
  { label: 'Puzzles', path: '/puzzles', covers: /^\/puzzles/ },
  { label: 'Analysis', path: '/analysis', covers: /^\/analysis/ },
  { label: 'Watch', path: '/watch', covers: /^\/(watch|channel)/ },
  { label: 'Leaderboard', path: '/leaderboard', covers: /^\/leaderboard/ },
];
