// Every page, and the links to them in the header.

/** @import { View } from './router.js' */
import home from './views/home.js';
import match from './views/match.js';

/**
 * Paths after the `#`; a `:name` segment is a parameter. Playing is loaded up front, so that it
 * works through an outage, and the rest on first use.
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
};

/** A link is marked as current on the paths that `covers` matches. */
export const NAVIGATION = [
  { label: 'Play', path: '/', covers: /^\/$/ },
  { label: 'Watch', path: '/watch', covers: /^\/(watch|channel)/ },
  { label: 'Leaderboard', path: '/leaderboard', covers: /^\/leaderboard/ },
];
