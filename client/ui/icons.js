import { t } from '../locales/catalogue.js';
import { number } from '../locales/format.js';
import { h } from './dom.js';

/** Strokes on a 24-unit grid, drawn with the wordmark's round pen. */
const PATHS = {
  alert: 'M12 4l9 15.5H3zM12 10v4M12 16.7v.01',
  back: 'M14.5 6l-6 6 6 6',
  bell: 'M4.5 17c1.3-1.3 2-3 2-7a5.5 5.5 0 0 1 11 0c0 4 .7 5.7 2 7zM10.2 20.5h3.6',
  bolt: 'M13.5 3L5.5 13.5H11L10.5 21l8-10.5H13z',
  book: 'M12 7c-2-1.7-5-2-8-1.5v13c3-.5 6-.2 8 1.5c2-1.7 5-2 8-1.5v-13c-3-.5-6-.2-8 1.5v13',
  bot: 'M7 8.5h10a3 3 0 0 1 3 3v5a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-5a3 3 0 0 1 3-3zM12 8.5v-4M9 13v1.5M15 13v1.5',
  bulb: 'M9.5 21h5M9.5 17.5c0-3-3.5-4-3.5-8.5a6 6 0 0 1 12 0c0 4.5-3.5 5.5-3.5 8.5z',
  chat: 'M7 5h10a3 3 0 0 1 3 3v5a3 3 0 0 1-3 3h-5l-4.5 4v-4H7a3 3 0 0 1-3-3V8a3 3 0 0 1 3-3z',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  clock: 'M12 5.5a7.5 7.5 0 1 0 .01 0zM12 9.5V13l2.5 1.5M10 2.5h4',
  close: 'M6.5 6.5l11 11M17.5 6.5l-11 11',
  copy: 'M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2zM5 14.5a2 2 0 0 1-1-1.5V6a2 2 0 0 1 2-2h7a2 2 0 0 1 1.5 1',
  crown: 'M5.5 18h13L20 8l-4.5 3.5L12 5.5l-3.5 6L4 8z',
  download: 'M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14',
  eye: 'M2.5 12C5 7.5 8.3 6 12 6s7 1.5 9.5 6c-2.5 4.5-5.8 6-9.5 6s-7-1.5-9.5-6zM12 10a2 2 0 1 0 .01 0z',
  first: 'M17 6l-6 6 6 6M7 6v12',
  flag: 'M6 21V4.5c4-2 8 2.5 13 0V14c-5 2.5-9-2-13 0',
  forward: 'M9.5 6l6 6-6 6',
  globe: 'M12 3.5a8.5 8.5 0 1 0 .01 0zM3.5 12h17M12 3.5c-5 4.5-5 12.5 0 17c5-4.5 5-12.5 0-17',
  last: 'M7 6l6 6-6 6M17 6v12',
  link: 'M9.5 14.5l5-5M11 6.5l1.5-1.5a4.6 4.6 0 0 1 6.5 6.5L17.5 13M13 17.5L11.5 19A4.6 4.6 0 0 1 5 12.5L6.5 11',
  menu: 'M4 7h16M4 12h16M4 17h16',
  minus: 'M6 12h12',
  muted: 'M4 10v4h3l5 4.5v-13L7 10zM16.5 9.5l5 5M21.5 9.5l-5 5',
  people:
    'M9 5a3.2 3.2 0 1 0 .01 0zM3 19.5c.5-6 11.5-6 12 0M16 5.3a3.2 3.2 0 0 1 0 5.8M18 15.3c1.7.6 2.8 2 3 4.2',
  person: 'M12 4.5a3.7 3.7 0 1 0 .01 0zM5 20c.5-6.5 13.5-6.5 14 0',
  plus: 'M6 12h12M12 6v12',
  rematch: 'M4 8.5h15M15.5 4.5l4 4-4 4M20 15.5H5M8.5 11.5l-4 4 4 4',
  screen:
    'M5.5 4.5h13a2 2 0 0 1 2 2V14a2 2 0 0 1-2 2h-13a2 2 0 0 1-2-2V6.5a2 2 0 0 1 2-2zM12 16v4M8 20h8',
  send: 'M12 19V5.5M6.5 11L12 5.5l5.5 5.5',
  sliders: 'M4 8h8M18 8h2M4 16h2M12 16h8M15 5.5a2.5 2.5 0 1 0 .01 0zM9 13.5a2.5 2.5 0 1 0 .01 0z',
  sound: 'M4 10v4h3l5 4.5v-13L7 10zM15.5 9.5a3.5 3.5 0 0 1 0 5M18.3 6.5a7.5 7.5 0 0 1 0 11',
  undo: 'M8.5 5L4 9.5L8.5 14M4 9.5h10.5a5 5 0 0 1 0 10H11',
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return h(
    'svg.icon',
    { viewBox: '0 0 24 24', 'aria-hidden': true },
    h('path', { d: PATHS[name] }),
  );
}

const LETTERS = [
  'M3 2v22a6 6 0 0 0 6 6',
  'M35 20a10 10 0 1 0-20 0a10 10 0 1 0 20 0M35 10v20',
  'M56 12.5c-1.5-1.7-3.7-2.5-6-2.5c-4 0-6.5 2-6.5 5c0 7 13.5 3 13.5 10c0 3-3 5-7 5c-3 0-5.5-1-7-3',
  'M67 4v20a6 6 0 0 0 6 6h1M62.5 10.5H74',
  'M82 30V10M82 17a7 7 0 0 1 14 0v13M96 17a7 7 0 0 1 14 0v13',
  'M147 10l8.5 20l8.5-20',
  'M169.5 20h19.5a10 10 0 1 0-3 7.2',
];

export const siteName = () => document.documentElement.dataset.site || t('shell.name');

/** The operator's name for the site, or else ours, whose "o" is a ring with a move painted. */
export function wordmark() {
  if (document.documentElement.dataset.site) return h('bdi.site-name', null, siteName());
  const beads = [3, 4, 5, 6, 7].map((bead) => {
    const angle = (bead * Math.PI) / 4;
    return h('circle', { cx: 129.5 + 10 * Math.sin(angle), cy: 20 - 10 * Math.cos(angle), r: 3 });
  });
  return h(
    'svg.wordmark',
    { viewBox: '0 -1 192 35', role: 'img', 'aria-label': t('shell.name') },
    h('path.letters', { d: LETTERS.join('') }),
    beads,
    h('path.painted', { d: 'M129.5 10a10 10 0 0 1 10 10' }),
  );
}

/**
 * A seat's sign: solid for the first, hollow for the second, as on the boards.
 * @param {number} seat
 */
export function token(seat) {
  return h('span.token', { class: `seat-${seat}`, 'aria-hidden': true });
}

export function crown() {
  return h('span.winner', { role: 'img', 'aria-label': t('match.winner') }, icon('crown'));
}

/** @param {number} count */
export function watchers(count) {
  const label = t('match.spectators', { count });
  return count > 0 && h('span.watchers', { role: 'img', 'aria-label': label }, icon('eye'), count);
}

/**
 * The sign of a winning or a losing move, which differ in shape as well as in colour.
 * A number takes the sign's place, and is round only for a move that wins.
 * @param {{ wins: boolean | null, count?: number }} verdict `wins` is null while it is not told.
 * @param {{ x: number, y: number }} centre
 * @param {number} radius
 */
export function mark({ wins, count }, { x, y }, radius) {
  const look = { wins, loses: wins === false };
  return h(
    'g.mark',
    { class: look, transform: `translate(${x} ${y}) scale(${radius / 10})` },
    wins && h('circle', { r: count ? 12 : 10 }),
    count
      ? [
          !wins && h('rect', { x: -11, y: -10, width: 22, height: 20, rx: 4 }),
          h('text', null, number(count)),
        ]
      : h('path', { d: wins ? 'M-4.5 0l3 3.5l6-7' : 'M-4-4l8 8M4-4l-8 8' }),
  );
}
