// Paint Chain's board: how moves are chosen on the ring. `ring.js` draws it.

/** @import { Frame, Layout, Scene } from '../interface.js' */
/** @import { Ring, RingGame } from './rules.js' */
import { t } from '../../locales/catalogue.js';
import { h } from '../../ui/dom.js';
import { drawRing, ringGeometry } from './ring.js';
import { legalStarts, piecesLeft, rowAt, rules, UNPAINTED } from './rules.js';

/** The share of the radius, from the centre, where pointing chooses nothing. */
const HUB = 0.4;
/** A ring with more beads gets a number field. */
const MOST_WITHOUT_FIELD = 72;

/**
 * @param {Scene} scene
 * @param {Frame} frame
 * @returns {Layout}
 */
export function ringLayout(scene, { width, height }) {
  const game = /** @type {RingGame} */ (scene.game);
  const { ring } = /** @type {Ring} */ (scene.position);
  const { beads, paint } = game;
  const geometry = ringGeometry(beads, width, height === null);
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
    holdsCaption: geometry.holdsCaption,
    first: starts[0] ?? null,
    last: starts.at(-1) ?? null,
    stepLabels: [t('paint_chain.board.previous'), t('paint_chain.board.next')],
    field:
      beads <= MOST_WITHOUT_FIELD
        ? null
        : {
            label: t('paint_chain.board.first_bead'),
            most: false,
            problem: t('paint_chain.board.bad_bead'),
          },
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
    confirmLabel: (start) =>
      start === null
        ? t('paint_chain.board.paint')
        : t('paint_chain.board.paint_these', { beads: notation(start) }),
    draw: (start) => drawRing(scene, geometry, start),
    caption(start) {
      if (start === null) {
        const idle =
          starts.length > 0
            ? t('paint_chain.board.task', { count: paint })
            : t('paint_chain.board.over');
        const free = ring.split(UNPAINTED).length - 1;
        return [
          h('p.headline', null, scene.caption ?? idle),
          h('p.detail', null, t('paint_chain.board.unpainted', { count: free })),
        ];
      }
      const pieces = piecesLeft(game, ring, start);
      return [
        h(
          'p.headline',
          null,
          t('paint_chain.board.chosen', { count: paint, beads: notation(start) }),
        ),
        h(
          'p.detail',
          null,
          pieces.length > 0
            ? t('paint_chain.board.leaves', { pieces })
            : t('paint_chain.board.fills'),
        ),
      ];
    },
  };
}
