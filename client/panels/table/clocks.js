// Times are always the server's last reading less the time since, never a count of ticks, so they
// stay right in a hidden tab and whatever the device's date.

/** @import { TimeControl } from '../../protocol.js' */
/** @import { Followed } from '../../state/matches.js' */
/** @import { Table } from './index.js' */
import { t } from '../../locales/catalogue.js';
import { announce } from '../../ui/announce.js';
import { h } from '../../ui/dom.js';
import { playSound } from '../../ui/sound.js';

const TENTHS_BELOW_MS = 60_000;

/**
 * @param {Followed} followed
 * @param {number} seat
 */
function remaining({ match, clockAt }, seat) {
  const elapsed = match?.clock?.running === seat ? performance.now() - clockAt : 0;
  return Math.max(0, (match?.clock?.remaining_ms[seat] ?? 0) - elapsed);
}

/**
 * An eighth of the start, kept between 10 s and a minute, and under half of a very short clock.
 * @param {TimeControl} control
 */
function lowTime({ initial_ms }) {
  return Math.min(initial_ms / 2, Math.max(10_000, Math.min(60_000, initial_ms / 8)));
}

/** @param {Followed} followed */
export function countdownMs({ match, countdownAt }) {
  return Math.max(0, (match?.countdown?.in_ms ?? 0) - (performance.now() - countdownAt));
}

/**
 * How soon a time that is running down shows another figure, if it ever will.
 * @param {number} leftMs
 * @param {number} unitMs
 */
export function nextTick(leftMs, unitMs) {
  return leftMs > 0 && (leftMs % unitMs) + 1;
}

/**
 * Warns the player each time their clock runs low.
 * @param {Table} table
 */
export function warnOfLowTime({ followed, observers, signal }) {
  let timer = 0;
  let hasWarned = false;

  /** @param {number} leftMs */
  function warn(leftMs) {
    hasWarned = true;
    playSound('low');
    announce(t('spoken.low_time', { count: Math.ceil(leftMs / 1000) }));
  }

  observers.push(({ time_control, clock, you }) => {
    clearTimeout(timer);
    if (!time_control || you === null || clock?.running !== you) return;
    const [left, low] = [remaining(followed, you), lowTime(time_control)];
    hasWarned &&= left < low;
    if (!hasWarned) timer = setTimeout(warn, left - low, Math.min(left, low));
  });
  signal.addEventListener('abort', () => clearTimeout(timer));
}

/**
 * @param {Followed} followed
 * @param {TimeControl} control
 * @param {number} seat
 */
export function clockFace(followed, control, seat) {
  const clock = followed.match?.clock;
  const isRunning = clock?.running === seat;
  const left = clock ? remaining(followed, seat) : control.initial_ms;
  const hasTenths = left < TENTHS_BELOW_MS;
  const seconds = Math.floor(left / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (/** @type {number} */ part) => String(part).padStart(2, '0');
  return h(
    'span.clock',
    {
      role: 'timer',
      class: { running: isRunning, low: left < lowTime(control) },
      staleIn: isRunning && nextTick(left, hasTenths ? 100 : 1000),
    },
    `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`,
    hasTenths && h('small', null, `.${Math.floor(left / 100) % 10}`),
  );
}
