// Paint Chain's board: how moves are chosen on the ring. `ring.js` draws it.

/** @import { Layout, Scene } from '../interface.js' */
/** @import { Ring, RingGame } from './rules.js' */
import { number, plural } from '../../locales/format.js';
import { h } from '../../ui/dom.js';
import { drawRing, magnifier, ringGeometry } from './ring.js';
import { leaves, legalStarts, rowAt, rules, UNPAINTED } from './rules.js';

/** The share of the radius, from the centre, where pointing chooses nothing. */
const HUB = 0.4;

/**
 * @param {Scene} scene
 * @param {number} width
 * @param {boolean} isPicture
 * @returns {Layout}
 */
export function ringLayout(scene, width, isPicture) {
  const game = /** @type {RingGame} */ (scene.game);
  const { ring } = /** @type {Ring} */ (scene.position);
  const { beads, paint } = game;
  const geometry = ringGeometry(beads, width, isPicture);
  const starts = legalStarts(game, ring);
  const notation = (/** @type {number} */ start) => rules(game).notation({ ring }, { start });

  /**
   * @param {number} start
   * @param {number} steps
   */
  const step = (start, steps) =>
    starts.at((starts.indexOf(start) + steps) % starts.length) ?? start;

  return {
    height: width,
    first: starts[0] ?? null,
    last: starts.at(-1) ?? null,
    stepLabels: ['Previous place', 'Next place'],
    field: geometry.hasBeads ? null : { label: 'First bead', most: false },
    isLegal: (start) => starts.includes(start),
    step,
    leap(start, direction) {
      const rowStart = (/** @type {number} */ bead) => rowAt(ring, bead)?.start ?? bead;
      const here = rowStart(start);
      return direction === -1
        ? rowStart(step(here, -1))
        : (starts.find((next) => next > start && rowStart(next) === next) ??
            starts.find((next) => rowStart(next) === next) ??
            start);
    },
    pick(x, y) {
      const [across, down] = [x - geometry.centre, y - geometry.centre];
      const distance = Math.hypot(across, down) / geometry.radius;
      if (distance < HUB || distance > 1.3) return null;
      const bead = (Math.atan2(across, -down) / (2 * Math.PI)) * beads;
      /** @param {number} start */
      const gap = (start) => {
        const apart = Math.abs(start + (paint - 1) / 2 - bead) % beads;
        return Math.min(apart, beads - apart);
      };
      return starts.reduce(
        (best, start) => (gap(start) < gap(best) ? start : best),
        starts[0] ?? 0,
      );
    },
    confirmLabel: (start) => (start === null ? 'Paint' : `Paint ${notation(start)}`),
    draw: (start) => drawRing(scene, geometry, start),
    caption(start) {
      if (start === null) {
        const idle = starts.length > 0 ? `Paint ${number(paint)}` : 'No room left';
        const free = ring.split(UNPAINTED).length - 1;
        return [
          h('p.headline', null, scene.caption ?? idle),
          h('p.detail', null, `${plural(free, 'bead')} unpainted`),
        ];
      }
      return [
        !geometry.hasBeads && magnifier(scene, start),
        h('p.headline', null, `${paint === 1 ? 'Bead' : 'Beads'} ${notation(start)}`),
        h('p.detail', null, leaves(game, ring, start)),
      ];
    },
  };
}
