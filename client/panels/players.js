// How players, and what they play, are named everywhere.

/** @import { MatchView, Seated, ShownRating, TimeControl } from '../protocol.js' */
import { t } from '../locales/catalogue.js';
import { facts, isolated } from '../locales/format.js';
import { h } from '../ui/dom.js';

/**
 * What sets a player apart from an account. Guests may take any name, so this stands outside what
 * they can write.
 * @param {Seated} player
 */
export function playerMarks({ bot, account, engine }) {
  return [
    bot
      ? h('span.tag.bot', null, t('player.bot'))
      : !account && h('span.tag.guest', null, t('player.guest')),
    engine && h('span.tag.engine', null, t('player.engine')),
  ];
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
  return isolated(match.seats[seat]?.name ?? t('seat.nobody'));
}

/** @param {ShownRating} rating */
export function shownRating({ value, provisional }) {
  return h(
    'span.rating',
    { title: provisional ? t('player.provisional_rating') : t('player.rating') },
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
  if (!clock) return t('clock.untimed');
  const [seconds, increment] = [clock.initial_ms / 1000, clock.increment_ms / 1000];
  return seconds % 60 === 0
    ? t('clock.minutes', { minutes: seconds / 60, increment })
    : t('clock.seconds', { seconds, increment });
}

/**
 * @param {TimeControl | null} clock
 * @param {boolean} rated
 */
export function terms(clock, rated) {
  return facts(clockName(clock), rated && t('match.rated'));
}

/** @param {number} seat */
export function seatName(seat) {
  return seat === 0 ? t('seat.first_player') : t('seat.second_player');
}

/** @param {MatchView} match */
export function isMyTurn({ turn, you }) {
  return turn !== null && turn === you;
}
