import { h } from '../ui/dom.js';

/**
 * The sign of a winning or a losing move, which differ in shape as well as in colour.
 * @param {boolean} wins
 * @param {{ x: number, y: number }} centre
 * @param {number} radius
 */
export function mark(wins, { x, y }, radius) {
  return h(
    'g.mark',
    { class: wins ? 'wins' : 'loses', transform: `translate(${x} ${y}) scale(${radius / 10})` },
    wins && h('circle', { r: 10 }),
    h('path', { d: wins ? 'M-4.5 0l3 3.5l6-7' : 'M-4-4l8 8M4-4l-8 8' }),
  );
}
