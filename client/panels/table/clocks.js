// Times are always the server's last reading less the time since, never a count of ticks, so they
// stay right in a hidden tab and whatever the device's date.

/** @import { TimeControl } from '../../protocol.js' */
/** @import { Followed } from '../../state/matches.js' */
/** @import { Table } from './index.js' */
import { t } from '../../locales/catalogue.js';
import { checkLink } from '../../net/socket.js';
import { announce } from '../../ui/announce.js';
import { h } from '../../ui/dom.js';
import { playSound } from '../../ui/sound.js';

/** @typedef {Pick<Followed, 'match' | 'clockAt' | 'lostAt'>} Reading A match, and when its clocks were read. */

const TENTHS_BELOW_MS = 60_000;
/** With less than this, a clock could run out before an idle link was found to be dead. */
const CHECK_LINK_BELOW_MS = 15_000;
const ARRIVAL_MS = 4000;

/** @type {WeakMap<Followed, number>} */
const firstShownAt = new WeakMap();

/**
 * A clock stops with the link, since only the server knows whether that time is charged.
 * @param {Reading} followed
 * @param {number} seat
 */
function sinceReading({ match, clockAt, lostAt }, seat) {
  const until = Math.max(clockAt, lostAt ?? performance.now());
  return match?.clock?.running === seat ? until - clockAt : 0;
}

/**
 * @param {Reading} followed
 * @param {number} seat
 */
function remaining(followed, seat) {
  const read = followed.match?.clock?.remaining_ms[seat] ?? 0;
  return Math.max(0, read - sinceReading(followed, seat));
}

/**
 * How long a seat has thought in this leg of a duel.
 * @param {Reading} followed
 * @param {number} seat
 */
export function thoughtMs(followed, seat) {
  return (followed.match?.duel?.thought_ms[seat] ?? 0) + sinceReading(followed, seat);
}

/** @param {Followed} followed */
export function untilNextLegMs({ match, clockAt }) {
  return Math.max(0, (match?.duel?.next_in_ms ?? 0) - (performance.now() - clockAt));
}

/**
 * An eighth of the start, kept between 10 s and a minute, and under half of a very short clock.
 * @param {TimeControl} control
 */
function lowTime({ initial_ms }) {
  return Math.min(initial_ms / 2, Math.max(10_000, Math.min(60_000, initial_ms / 8)));
}

/**
 * How much longer an absent player is taken to be on their way to a leg that has just begun.
 * @param {Followed} followed
 */
export function arrivingMs(followed) {
  const { match } = followed;
  if (!match?.duel || match.status !== 'playing' || match.ply - match.opening >= 2) return 0;
  const since = firstShownAt.get(followed) ?? performance.now();
  firstShownAt.set(followed, since);
  return Math.max(0, ARRIVAL_MS - (performance.now() - since));
}

/** @param {Followed} followed */
export function countdownMs({ match, countdownAt }) {
  return Math.max(0, (match?.countdown?.in_ms ?? 0) - (performance.now() - countdownAt));
}

/**
 * How much longer the match waits for the seat on turn to come, or a secret leg for both.
 * @param {Followed} followed
 */
export function waitingMs({ match, clockAt }) {
  const read = match?.duel?.waiting_ms ?? match?.clock?.waiting_ms ?? 0;
  return Math.max(0, read - (performance.now() - clockAt));
}

/**
 * A time that is running down, in units that suit it.
 * @param {number} ms
 */
export function timeLeft(ms) {
  const seconds = Math.ceil(ms / 1000);
  if (seconds <= 90) return t('time.seconds', { count: seconds });
  const minutes = Math.ceil(seconds / 60);
  if (minutes < 120) return t('time.minutes', { count: minutes });
  const allHours = Math.round(minutes / 60);
  if (allHours < 48) return t('time.hours', { count: allHours });
  const [count, hours] = [Math.floor(allHours / 24), allHours % 24];
  return hours === 0 ? t('time.days', { count }) : t('time.days_and_hours', { count, hours });
}

/**
 * Such as "2:05", for a time that is running down.
 * @param {number} ms
 */
export function minutesAndSeconds(ms) {
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/**
 * Keeps checking the link while a player's clock is nearly out.
 * @param {Table} table
 */
export function checkLinkWhenLow({ followed, signal }) {
  const timer = setInterval(() => {
    const running = followed.match?.clock?.running ?? null;
    if (running === null || followed.match?.you === null) return;
    if (remaining(followed, running) < CHECK_LINK_BELOW_MS) checkLink();
  }, 1000);
  signal.addEventListener('abort', () => clearInterval(timer));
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
    if (followed.lostAt !== null) return;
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
 * @param {Reading} followed
 * @param {TimeControl} control
 * @param {number} seat
 */
export function clockFace(followed, control, seat) {
  const clock = followed.match?.clock;
  const isRunning = clock?.running === seat && followed.lostAt === null;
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
