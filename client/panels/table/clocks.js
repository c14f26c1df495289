// Times are always the server's last reading less the time since, never a count of ticks, so they
// stay right in a hidden tab and whatever the device's date.

/** @import { MatchView, TimeControl } from '../../protocol.js' */
/** @import { Followed } from '../../state/matches.js' */
import { announce } from '../../ui/announce.js';
import { h, redraw } from '../../ui/dom.js';
import { playSound } from '../../ui/sound.js';

const TICK_MS = 100;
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
export function countdownSeconds({ match, countdownAt }) {
  const left = (match?.countdown?.in_ms ?? 0) - (performance.now() - countdownAt);
  return Math.max(0, Math.ceil(left / 1000));
}

/**
 * Redraws while anything is counting, and warns the player each time their clock runs low.
 * @param {Followed} followed
 * @param {AbortSignal} signal
 */
export function runClocks(followed, signal) {
  let wasLow = false;
  const timer = setInterval(() => {
    const { match } = followed;
    if (!match?.time_control || match.status !== 'playing') return;
    redraw();
    if (match.you === null || match.clock?.running !== match.you) return;
    const left = remaining(followed, match.you);
    const isLow = left < lowTime(match.time_control);
    if (isLow && !wasLow) {
      playSound('low');
      announce(`${Math.ceil(left / 1000)} seconds left.`);
    }
    wasLow = isLow;
  }, TICK_MS);
  signal.addEventListener('abort', () => clearInterval(timer));
}

/**
 * @param {Followed} followed
 * @param {MatchView} match
 * @param {number} seat
 */
export function clockFace(followed, { clock, time_control }, seat) {
  if (!time_control) return null;
  const left = clock ? remaining(followed, seat) : time_control.initial_ms;
  const seconds = Math.floor(left / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (/** @type {number} */ part) => String(part).padStart(2, '0');
  return h(
    'span.clock',
    {
      role: 'timer',
      class: { running: clock?.running === seat, low: left < lowTime(time_control) },
    },
    `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`,
    left < TENTHS_BELOW_MS && h('small', null, `.${Math.floor(left / 100) % 10}`),
  );
}
