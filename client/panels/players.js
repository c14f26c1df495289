// How players, and what they play, are named everywhere.

/** @import { MatchView, Seated, ShownRating, TimeControl } from '../protocol.js' */
import { isolated } from '../locales/format.js';
import { h } from '../ui/dom.js';

/**
 * What sets a player apart from an account. Guests may take any name, so this stands outside what
 * they can write.
 * @param {Seated} player
 */
export function playerMarks({ bot, account, engine }) {
  const marks = [bot ? 'bot' : !account && 'guest', engine && 'engine'];
  return marks.map((mark) => mark && h('span.tag', { class: mark }, mark));
}

/**
 * @param {Seated} player
 * @param {{ linked?: boolean, marked?: boolean }} [options] `linked` makes an account's name lead
 *   to its profile. Turn `marked` off only to put the marks nearby.
 */
export function playerName(player, { linked = false, marked = true } = {}) {
  const name = h('bdi', null, player.name);
  return h(
    'span.player',
    null,
    linked && player.account ? h('a', { href: `#/player/${player.id}` }, name) : name,
    marked && playerMarks(player),
  );
}

/**
 * A seat's player, for use in a sentence.
 * @param {MatchView} match
 * @param {number} seat
 */
export function nameOf(match, seat) {
  return isolated(match.seats[seat]?.name ?? 'Nobody');
}

/** @param {ShownRating} rating */
export function shownRating({ value, provisional }) {
  return h(
    'span.rating',
    { title: provisional ? 'Provisional rating' : 'Rating' },
    value,
    provisional && '?',
  );
}

/** @param {number} change */
export function ratingChange(change) {
  const text = `${change < 0 ? '−' : '+'}${Math.abs(change)}`;
  return h('span.change', { class: change < 0 ? 'down' : 'up' }, text);
}

/**
 * Minutes and the seconds added each move, such as "3+2".
 * @param {TimeControl | null} clock
 */
export function clockName(clock) {
  if (!clock) return 'Untimed';
  const seconds = clock.initial_ms / 1000;
  return `${seconds % 60 === 0 ? seconds / 60 : `${seconds}s`}+${clock.increment_ms / 1000}`;
}

/**
 * @param {TimeControl | null} clock
 * @param {boolean} rated
 */
export function terms(clock, rated) {
  return rated ? `${clockName(clock)} · Rated` : clockName(clock);
}

/** @param {number} seat */
export function seatName(seat) {
  return seat === 0 ? 'First player' : 'Second player';
}

/** @param {MatchView} match */
export function isMyTurn({ turn, you }) {
  return turn !== null && turn === you;
}
