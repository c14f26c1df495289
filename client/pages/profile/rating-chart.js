/** @import { RatingPoint } from '../../protocol.js' */
import { t } from '../../locales/catalogue.js';
import { day } from '../../locales/format.js';
import { h } from '../../ui/dom.js';

const HEIGHT = 170;
const MARGIN = { left: 44, right: 10, top: 10, bottom: 28 };
const GRID_STEPS = [10, 25, 50, 100, 250, 500, 1000];
const MOST_DOTS = 40;
const INITIAL_RATING = 1500;

/**
 * Makes a chart of a rating after each match, the matches evenly spaced.
 * @param {RatingPoint[]} history
 * @param {boolean} isWhole Whether it goes back to the first match, and so to the initial rating.
 */
export function createRatingChart(history, isWhole) {
  let width = 300;
  const points = [...(isWhole ? [{ value: INITIAL_RATING, at: null }] : []), ...history];
  const values = points.map(({ value }) => value);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const step = GRID_STEPS.find((size) => (most - least) / size <= 3) ?? 1000;
  const floor = Math.ceil(least / step - 1) * step;
  const ceiling = Math.floor(most / step + 1) * step;
  const [first, last] = [history[0], history.at(-1)];
  const base = HEIGHT - MARGIN.bottom;
  /** @param {number} value */
  const y = (value) => base - ((value - floor) / (ceiling - floor)) * (base - MARGIN.top);
  /** @param {number} measuredWidth */
  const measured = (measuredWidth) => {
    width = measuredWidth;
  };

  return () => {
    if (!first || !last) return null;
    const right = width - MARGIN.right;
    /** @param {number} index */
    const x = (index) =>
      MARGIN.left + (right - MARGIN.left) * (values.length > 1 ? index / (values.length - 1) : 0.5);
    const line = values.map((value, index) => `${x(index)} ${y(value)}`).join('L');
    // A rating is written like a year, with no separator.
    const label = t('profile.chart', {
      first: String(values[0]),
      last: String(last.value),
      least: String(least),
      most: String(most),
    });
    return h(
      'div.chart',
      { measured },
      h(
        'svg',
        { viewBox: `0 0 ${width} ${HEIGHT}`, role: 'img', 'aria-label': label },
        Array.from({ length: (ceiling - floor) / step + 1 }, (_, index) => {
          const value = floor + index * step;
          return [
            h('path.grid', { d: `M${MARGIN.left} ${y(value)}H${right}` }),
            h('text', { x: 0, y: y(value) + 4 }, value),
          ];
        }),
        h('path.area', { d: `M${line}V${base}H${x(0)}Z` }),
        h('path.line', { d: `M${line}` }),
        points.length <= MOST_DOTS &&
          points.map(({ value, at }, index) =>
            h(
              'circle',
              { cx: x(index), cy: y(value), r: 4 },
              h(
                'title',
                null,
                at === null
                  ? t('profile.chart_start', { rating: String(value) })
                  : t('profile.chart_point', { rating: String(value), day: day(at) }),
              ),
            ),
          ),
        h('text', { x: MARGIN.left, y: HEIGHT - 6 }, day(first.at)),
        h('text', { x: right, y: HEIGHT - 6, 'text-anchor': 'end' }, day(last.at)),
      ),
    );
  };
}
