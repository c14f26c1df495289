// Euclid's board: two bars, the larger cut into blocks the size of the smaller.

/** @import { Frame, Layout, Scene } from '../interface.js' */
/** @import { Piles, Take } from './rules.js' */
import { t } from '../../locales/catalogue.js';
import { number } from '../../locales/format.js';
import { h } from '../../ui/dom.js';
import { mark } from '../../ui/icons.js';
import { divide, sum } from './rules.js';

const MOST_BLOCKS = 12;
/** How many blocks are drawn at each end of a longer bar, and the gap's width in blocks. */
const END_BLOCKS = 3;
const GAP_BLOCKS = 3;
const TALLEST_BAR = 48;
/** The room under a bar, for marks and notes. */
const FOOT = 28;
const INSET = 16;
/** From this size of pile, a sum is too long for one line or for the button. */
const STACKED_FROM = 100_000;

/**
 * A stretch of the larger bar. Choosing it takes `multiple` blocks: it and all to its right.
 * @typedef {{ x: number, width: number, multiple: number }} Block
 */

/**
 * @param {Piles} position
 * @param {number} width
 */
function cut(position, width) {
  const { smaller, most, remainder } = divide(position);
  const isLong = most > MOST_BLOCKS;
  const slots = isLong ? 2 * END_BLOCKS + GAP_BLOCKS : most;
  const room = width - 2 * INSET;
  const share = smaller === 0 ? 1 : remainder / smaller;
  const rest = remainder === 0 ? 0 : Math.max(6, (room * share) / (slots + share));
  const unit = slots === 0 ? 0 : (room - rest) / slots;
  /** @type {Block[]} */
  const blocks = Array.from({ length: slots }, (_, slot) => ({
    x: INSET + rest + slot * unit,
    width: unit,
    multiple: slot < END_BLOCKS ? most - slot : slots - slot,
  }));
  const gap = isLong ? blocks.splice(END_BLOCKS, GAP_BLOCKS)[0] : undefined;
  return { rest, unit, blocks, gap: gap && { x: gap.x, width: GAP_BLOCKS * unit } };
}

/**
 * Whether play from these piles ever has too many blocks to draw.
 * @param {number} larger
 * @param {number} smaller
 * @returns {boolean}
 */
function hasLongBar(larger, smaller) {
  if (smaller === 0) return false;
  return larger >= (MOST_BLOCKS + 1) * smaller || hasLongBar(smaller, larger % smaller);
}

/**
 * Shares out the height. Each pile has a figure over a bar, whose top is `head` down its `pitch`.
 * @param {Frame} frame
 * @param {number} digits
 * @param {boolean} hasMarks
 */
function proportions({ width, height }, digits, hasMarks) {
  const fitting = (1.6 * (width - 2 * INSET)) / digits;
  if (height === null) {
    const figure = Math.min(40, fitting);
    const [bar, head] = [TALLEST_BAR, figure + 14];
    return { figure, bar, head, baseline: -14, pitch: head + bar + (hasMarks ? FOOT : 10) };
  }
  const pitch = height / 2;
  const bar = Math.min(TALLEST_BAR, Math.round(pitch / 3));
  const head = pitch - bar - FOOT;
  const baseline = -0.4 * bar;
  const figure = Math.min(width < 480 ? 48 : 76, fitting, head + baseline - 4);
  return { figure, bar, head, baseline, pitch };
}

/**
 * @param {{ x: number, width: number }} span
 * @param {number} bar Its height.
 * @param {Record<string, unknown>} looks
 * @param {string} label Left out when it doesn't fit.
 */
function tile({ x, width }, bar, looks, label) {
  const inner = Math.max(3, width - 3);
  const shape = { x: x + 1.5, width: inner, rx: Math.min(7, inner / 2) };
  return h(
    'g.tile',
    { class: looks },
    h('rect.shade', { ...shape, y: 4, height: bar - 4 }),
    h('rect.face', { ...shape, height: bar - 4 }),
    label.length * 9.5 + 6 < inner && h('text', { x: x + width / 2, y: bar / 2 - 2 }, label),
  );
}

/**
 * How many blocks a sentence is about: those of the move that it names, or else all.
 * @param {Scene} scene
 * @param {number} most
 */
function namedBlocks({ about }, most) {
  if (!about) return 0;
  return about.key === 'explain.piles.take_one_fewer'
    ? most - 1
    : Number(about.args.multiple ?? most);
}

/**
 * @param {Scene} scene
 * @param {Frame} frame
 * @returns {Layout}
 */
export function pilesLayout(scene, frame) {
  const { width } = frame;
  const position = /** @type {Piles} */ (scene.position);
  const start = divide(/** @type {Piles} */ (scene.game));
  const { from, larger, smaller, most, remainder } = divide(position);
  const { rest, unit, blocks, gap } = cut(position, width);
  // Sized for the start, so that nothing shifts as the piles shrink.
  const digits = number(start.larger).length;
  const isStacked = start.larger >= STACKED_FROM;
  const { figure, bar, head, baseline, pitch } = proportions(
    frame,
    digits,
    Boolean(scene.marks?.length),
  );
  const top = (/** @type {number} */ pile) => pile * pitch + head;
  const clamp = (/** @type {number} */ multiple) => Math.max(1, Math.min(most, multiple));

  /** @param {number | null} chosen */
  const largerBar = (chosen) => {
    const looks = (/** @type {number} */ multiple) => ({
      [`chosen seat-${scene.turn ?? 0}`]: multiple <= (chosen ?? 0),
    });
    const skipped = t('euclid.board.more', { count: most - 2 * END_BLOCKS });
    const named = namedBlocks(scene, most);
    const left = named > 0 ? (blocks.find(({ multiple }) => multiple === named) ?? gap) : undefined;
    return [
      left &&
        h('rect.pointed', {
          x: left.x - 1,
          y: -4,
          width: width - INSET - left.x + 2,
          height: bar + 8,
          rx: 10,
        }),
      rest > 0 && tile({ x: INSET, width: rest }, bar, { remainder: most > 0 }, number(remainder)),
      blocks.map((block) => tile(block, bar, looks(block.multiple), number(smaller))),
      gap &&
        h(
          'g.gap',
          { class: looks(END_BLOCKS + 1) },
          h('path', { d: `M${gap.x + 10} ${bar / 2}h${gap.width - 20}` }),
          h(
            'text.pile-note',
            { 'text-anchor': 'middle', x: gap.x + gap.width / 2, y: bar + 16 },
            skipped,
          ),
        ),
      (scene.marks ?? []).map(({ move, ...verdict }) => {
        const block = blocks.find(
          ({ multiple }) => multiple === /** @type {Take} */ (move).multiple,
        );
        return block && mark(verdict, { x: block.x + block.width / 2, y: bar + 18 }, 10);
      }),
    ];
  };

  /** @param {number} pile */
  const lastMove = (pile) => {
    const { last } = scene;
    if (!last) return null;
    const before = /** @type {Piles} */ (last.before);
    if (divide(before).from !== pile) return null;
    const [was, taken] = sum(before, /** @type {Take} */ (last.move));
    // Long figures leave no room above the bar.
    const [y, note] = isStacked
      ? [bar + 16, gap ? '' : t('euclid.board.last_move')]
      : [baseline - 7, `${was} ${taken}`];
    return h(
      'g.taken',
      { class: { [`seat-${last.seat}`]: true, pending: scene.pending } },
      h('circle', { cx: width - INSET - 8, cy: y, r: 5 }),
      h('text.pile-note', { 'text-anchor': 'end', x: width - INSET - 20, y }, note),
    );
  };

  function task() {
    if (most === 0) return t('euclid.board.over');
    if (isStacked) return t('euclid.board.task_in_short');
    return t('euclid.board.task', { smaller, larger, count: most });
  }

  return {
    height: 2 * pitch,
    holdsCaption: false,
    first: most > 0 ? 1 : null,
    last: most > 0 ? most : null,
    stepLabels: [t('euclid.board.fewer'), t('euclid.board.take_more')],
    field: hasLongBar(start.larger, start.smaller)
      ? {
          label: t('euclid.board.times'),
          most: true,
          problem: t('euclid.board.bad_times', { count: most }),
        }
      : null,
    isLegal: (multiple) => multiple === clamp(multiple),
    step: (multiple, direction) => clamp(multiple + direction),
    leap: (multiple, direction) => clamp(multiple - direction * Math.ceil(most / 10)),
    pick(x, y) {
      if (Math.abs(y - top(from) - bar / 2) > bar) return null;
      if (gap && x >= gap.x && x < gap.x + gap.width) {
        const share = (gap.x + gap.width - x) / gap.width;
        return clamp(END_BLOCKS + Math.ceil(share * (most - 2 * END_BLOCKS)));
      }
      return blocks.find((block) => x >= block.x && x < block.x + block.width)?.multiple ?? null;
    },
    confirmLabel: (multiple) =>
      isStacked || multiple === null
        ? t('euclid.board.take')
        : t('euclid.board.take_this', { multiple, smaller }),
    draw: (chosen) =>
      position.piles.map((size, pile) =>
        h(
          'g.pile',
          { transform: `translate(0 ${top(pile)})` },
          h('text.size', { key: size, x: INSET, y: baseline, 'font-size': figure }, number(size)),
          h('rect.groove', {
            x: INSET - 4,
            y: -5,
            width: width - 2 * INSET + 8,
            height: bar + 10,
            rx: 11,
          }),
          h(
            'g.bar',
            { key: position.piles.join() },
            pile === from && largerBar(chosen),
            pile !== from && size > 0 && tile({ x: INSET, width: unit }, bar, {}, number(size)),
          ),
          lastMove(pile),
        ),
      ),
    caption(multiple) {
      return h(
        'p.headline',
        {
          class: { stacked: isStacked, idle: multiple === null },
          'data-shows': isStacked ? 'stacked' : null,
        },
        multiple === null
          ? (scene.caption ?? task())
          : sum(position, { multiple }).map((part) => h('span', null, `${part} `)),
      );
    },
  };
}
