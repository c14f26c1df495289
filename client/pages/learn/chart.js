// The lessons' pictures of who wins each small start. A cell opens its start.

/** @import { Chart, Game } from '../../protocol.js' */
/** @import { Cell, ChartStyle } from '../../games/interface.js' */
/** @import { Child } from '../../ui/dom.js' */
import { GAMES, rulesOf } from '../../games/index.js';
import { pathOf } from '../../games/line.js';
import { t } from '../../locales/catalogue.js';
import { seatName } from '../../panels/players.js';
import { h, part } from '../../ui/dom.js';
import { token } from '../../ui/icons.js';
import { link } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';

/** Room for the axes' numbers, in pixels. */
const MARGIN = 22;

/** @typedef {ReturnType<typeof gridOf>} Grid */

/**
 * Where cells go.
 * @param {Chart} chart
 * @param {ChartStyle} style
 * @param {number} width
 */
function gridOf({ winners }, style, width) {
  const [columns, rows] = [winners[0]?.length ?? 0, winners.length];
  const across = style.across(width, columns);
  const size = (width - MARGIN) / across;
  const pitch = rows * size + MARGIN + 8;
  const bands = Math.ceil(columns / across);
  return {
    columns,
    rows,
    across,
    size,
    bands,
    height: bands * pitch - 8,
    /** @param {Cell} cell */
    centre({ x, y }) {
      const band = Math.max(0, Math.min(bands - 1, Math.floor((x - 1) / across)));
      return {
        x: MARGIN + (x - band * across - 0.5) * size,
        y: band * pitch + MARGIN + (y - 0.5) * size,
      };
    },
    /**
     * @param {number} left
     * @param {number} top
     * @returns {Cell | null}
     */
    cellAt(left, top) {
      const x = Math.ceil((left - MARGIN) / size);
      const y = Math.ceil(((top % pitch) - MARGIN) / size);
      return x < 1 || x > across ? null : { x: Math.floor(top / pitch) * across + x, y };
    },
  };
}

/**
 * One path of dots for each seat: thousands of elements would make pointing slow.
 * @param {Chart} chart
 * @param {ChartStyle} style
 * @param {Grid} grid
 */
function dots({ winners }, { radii }, { centre, size }) {
  return radii.map((share, seat) => {
    const r = share * size;
    const circles = winners.flatMap((row, y) =>
      row.map((winner, x) => {
        const at = centre({ x: x + 1, y: y + 1 });
        return winner === seat
          ? `M${at.x - r} ${at.y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`
          : '';
      }),
    );
    return h('path.dots', {
      class: `seat-${seat}`,
      d: circles.join(''),
      'stroke-width': Math.max(1, size / 12),
    });
  });
}

/** @param {Grid} grid */
function axes({ columns, rows, across, bands, centre, size }) {
  /**
   * @param {number} count
   * @param {number} every
   */
  const ticks = (count, every) =>
    Array.from({ length: count }, (_, index) => index + 1).filter(
      (at) => at % every === 0 || at === 1,
    );
  const top = ticks(columns, 5).map((x) => {
    const at = centre({ x, y: 1 });
    return h('text', { x: at.x, y: at.y - size / 2 - 9 }, x);
  });
  const side = Array.from({ length: bands }, (_, band) =>
    ticks(rows, rows > 12 ? 5 : 1).map((y) =>
      h('text', { x: 8, y: centre({ x: band * across + 1, y }).y }, y),
    ),
  );
  return [top, side];
}

/**
 * @param {ChartStyle} style
 * @param {Grid} grid
 */
function guideLine({ guide }, { columns, centre }) {
  const corners = guide?.(columns).map(centre);
  return (
    corners && h('polyline.golden', { points: corners.map(({ x, y }) => `${x},${y}`).join(' ') })
  );
}

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {Chart} chart
 * @param {() => ChartStyle} worded
 * @param {() => Child} onward The way on, which stays in view with the reading.
 * @returns {() => Child}
 */
export function createChart(chart, worded, onward) {
  const style = worded();
  const { kind, winners } = chart;

  let grid = gridOf(chart, style, 320);
  let width = 320;
  /** @type {Child} */
  let backdrop = null;
  let chosen = style.initial;
  let pointer = '';

  /** @param {Cell} cell */
  const winnerOf = ({ x, y }) => winners[y - 1]?.[x - 1] ?? null;
  const game = () => /** @type {Game} */ (GAMES[kind].fromSizes([chosen.x, chosen.y]));
  const path = () => pathOf('/analysis', { game: game(), moves: [] });

  /** @param {Cell | null} cell */
  function choose(cell) {
    if (!cell || winnerOf(cell) === null) return false;
    chosen = cell;
    return true;
  }

  /** @param {MouseEvent} event */
  function point(event) {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    return choose(grid.cellAt(event.clientX - box.left, event.clientY - box.top));
  }

  const input = {
    /** @param {number} measured */
    measured(measured) {
      width = measured || width;
      grid = gridOf(chart, style, width);
      backdrop = [guideLine(style, grid), dots(chart, style, grid), axes(grid)];
    },
    /** @param {PointerEvent} event */
    onpointerdown(event) {
      pointer = event.pointerType;
    },
    onpointermove: (/** @type {PointerEvent} */ event) =>
      event.pointerType === 'mouse' && point(event),
    // A finger is wider than a cell, so a tap only chooses, as on the boards.
    onclick: (/** @type {MouseEvent} */ event) =>
      point(event) && pointer === 'mouse' && navigate(path()),
    /** @param {KeyboardEvent} event */
    onkeydown(event) {
      if (event.key === 'Enter') navigate(path());
      const arrow = ARROWS[event.key];
      if (!arrow || event.altKey || event.metaKey) return;
      event.preventDefault();
      choose({ x: chosen.x + arrow[0], y: chosen.y + arrow[1] });
    },
  };

  function draw() {
    const { x, y } = grid.centre(chosen);
    const winner = winnerOf(chosen) ?? 0;
    return h(
      'div.atlas',
      { class: kind },
      h(
        'p.key',
        null,
        h('span', null, worded().legend),
        h(
          'span.row',
          null,
          [0, 1].map((seat) =>
            h(
              'span',
              null,
              token(seat),
              ' ',
              seat ? t('chart.second_wins') : t('chart.first_wins'),
            ),
          ),
        ),
      ),
      h(
        'div.plot',
        {
          role: 'application',
          tabindex: 0,
          'aria-label': t('chart.label', { legend: worded().legend }),
          ...input,
        },
        h(
          'svg',
          { viewBox: `0 0 ${width} ${grid.height}`, 'aria-hidden': true },
          backdrop,
          h('circle.chosen', { cx: x, cy: y, r: Math.max(7, grid.size * 0.62) }),
        ),
      ),
      h(
        'div.reading',
        null,
        h(
          'p',
          { role: 'status' },
          h('strong', null, rulesOf(game()).describeStart()),
          ' ',
          token(winner),
          ' ',
          t('analysis.wins', { name: seatName(winner) }),
        ),
        h('div.row', null, link(t('chart.open'), path()), onward()),
      ),
    );
  }

  return () => part(draw);
}
