// How players, and what they play, are named everywhere.

/** @import { Level, MatchView, Seated, ShownRating, TimeControl } from '../protocol.js' */
import { rulesOf } from '../games/index.js';
import { fromServer, t } from '../locales/catalogue.js';
import { facts, isolated } from '../locales/format.js';
import { isBlocked, session } from '../net/session.js';
import { redactionOf } from '../state/redactions.js';
import { h } from '../ui/dom.js';
import { current } from '../ui/router.js';

/** @type {Record<Level, () => string>} */
const BOT_NAMES = {
  easy: () => t('name.bot.easy'),
  medium: () => t('name.bot.medium'),
  hard: () => t('name.bot.hard'),
  perfect: () => t('name.bot.perfect'),
};

/** What the present page calls a player, by their id. @type {Map<string, () => string | undefined>} */
const aliases = new Map();

/**
 * Has a player go by another name, whenever `read` gives one, until `signal` ends.
 * @param {string} id
 * @param {() => string | undefined} read
 * @param {AbortSignal} signal
 */
export function alias(id, read, signal) {
  aliases.set(id, read);
  signal.addEventListener('abort', () => aliases.get(id) === read && aliases.delete(id));
}

/**
 * A player's name. One that the server made up is in the reader's language.
 * @param {Seated} player
 */
export function nameOf(player) {
  const { id, bot } = player;
  // Or they could go on talking, by changing their name.
  if (isBlocked(id) && !current.page?.showsBlocked) return t('block.name');
  const redaction = redactionOf(id);
  const { name, stock_name } = redaction?.renamed ? redaction.player : player;
  if (bot && bot in BOT_NAMES) return BOT_NAMES[bot]();
  return aliases.get(id ?? '')?.() ?? fromServer(stock_name && [stock_name], name);
}

/**
 * Whether a player's id leads anywhere. Outside a class, its pupils' do not.
 * @param {Seated} player
 */
export function isKnown({ id, stock_name }) {
  return Boolean(id) && !/^name\.(pupil|removed)/.test(stock_name?.key ?? '');
}

/**
 * For a list that is the same for everyone, and so has no `you`.
 * @param {MatchView} match
 */
export function isSeatedAt({ seats }) {
  return seats.some((player) => player?.id !== undefined && player.id === session.me?.id);
}

/**
 * Whether a challenge or a rematch can never reach a player.
 * @param {Seated} player
 */
export function cannotAnswer({ id, gone }) {
  return Boolean(gone || isBlocked(id) || redactionOf(id)?.banned);
}

/**
 * What sets a player apart from an account. Guests may take any name, so this stands outside what
 * they can write. A guest has none whose name or other mark says as much, nor has the reader.
 * @param {Seated} player
 */
export function playerMarks({ id, stock_name, bot, account, engine }) {
  const isPlain = account || engine || id === session.me?.id || stock_name?.key === 'name.guest';
  return [
    bot
      ? h('span.tag.bot', null, t('player.bot'))
      : !isPlain && h('span.tag.guest', null, t('player.guest')),
    engine && h('span.tag.engine', null, t('player.engine')),
  ];
}

/**
 * @param {Seated} player
 * @param {{ linked?: boolean, marked?: boolean }} [options] `linked` makes a player's name lead
 *   to their profile. Turn `marked` off only to put the marks nearby.
 */
export function playerName(player, { linked = false, marked = true } = {}) {
  const name = h('bdi', null, nameOf(player));
  // Another guest's is where they are reported.
  const hasProfile = player.account || (isKnown(player) && player.id !== session.me?.id);
  return h(
    'span.player',
    null,
    linked && hasProfile ? h('a', { href: `#/player/${player.id}` }, name) : name,
    marked && playerMarks(player),
  );
}

/**
 * A player's name, for use in a sentence.
 * @param {Seated} player
 */
export function nameInText(player) {
  return isolated(nameOf(player));
}

/**
 * A seat's player, for use in a sentence.
 * @param {MatchView} match
 * @param {number} seat
 */
export function nameAt(match, seat) {
  const player = match.seats[seat];
  return isolated(player ? nameOf(player) : t('seat.nobody'));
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

/** @param {number} change The server also gives 0 for one that was erased with its player. */
export function ratingChange(change) {
  if (change === 0) return null;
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
 * @param {boolean} [isDuel]
 */
export function terms(clock, rated, isDuel) {
  if (isDuel) return facts(clockName(clock), rated ? t('duel.rated') : t('duel.name'));
  return facts(clockName(clock), rated && t('match.rated'));
}

/** @param {number | null} [difficulty] */
export function difficultyName(difficulty) {
  return typeof difficulty === 'number' && t('difficulty.name', { difficulty });
}

/**
 * The start and the terms. A duel has two starts, which may be secret, so it gives their difficulty.
 * @param {MatchView} match
 */
export function startAndTerms({ game, time_control, rated, duel }) {
  return duel
    ? facts(terms(time_control, rated, true), difficultyName(duel.difficulty))
    : facts(rulesOf(game).describeStart(), terms(time_control, rated));
}

/** @param {number} seat */
export function seatName(seat) {
  return seat === 0 ? t('seat.first_player') : t('seat.second_player');
}
