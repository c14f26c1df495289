// Finding a stranger to play: the list of open matches, and the wait.

/** @import { Lobby, MatchView, SeekPool } from '../protocol.js' */
/** @import { Wish } from '../state/lobby.js' */
/** @import { Child } from '../ui/dom.js' */
import { GAMES, isKnown } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { facts } from '../locales/format.js';
import { isBlocked, session } from '../net/session.js';
import { accountPath } from '../net/signed-out.js';

import { isSameWish, lobby, seek, unseek } from '../state/lobby.js';
import { startMatch, takeSeat } from '../state/starting.js';
import { h } from '../ui/dom.js';

import { button, link, section } from '../ui/parts.js';

import {
  difficultyName,
  nameInText,
  playerName,
  shownRating,
  startAndTerms,
  terms,
} from './players.js';

/** @param {SeekPool} pool */
function othersIn(pool) {
  return pool.players - (isSameWish(pool, lobby.seek) ? 1 : 0);
}

/**
 * Rated play is always a duel here, though programs may still ask for a single match.
 * @param {SeekPool | MatchView} entry
 */
function isOffered(entry) {
  return isKnown(entry) && (!entry.rated || Boolean(entry.duel));
}

/** @param {Wish} wish */
function wishName({ kind, clock, rated, duel, difficulty }) {
  return facts(GAMES[kind].name(), terms(clock, rated, duel), difficultyName(difficulty));
}

/** @param {SeekPool} pool */
function join({ kind, clock, rated, duel, difficulty }) {
  seek({ kind, clock, rated, duel, difficulty });
}

/**
 * Others who wait for the same game on terms that the seeker could take, those with the same clock
 * first.
 * @param {Wish} wish
 */
function nearestPool(wish) {
  const pools = lobby.latest?.seeks
    .filter(isOffered)
    .filter(
      (pool) =>
        pool.kind === wish.kind && !isSameWish(pool, wish) && (!pool.rated || session.me?.account),
    );
  return pools?.find(({ clock }) => isSameWish({ ...wish, clock }, wish)) ?? pools?.[0];
}

/** @param {SeekPool} pool */
function poolOffer(pool) {
  // Otherwise it reads like the button that a rated seeker has just pressed.
  const what = facts(wishName(pool), lobby.seek?.rated && !pool.rated && t('pairing.unrated'));
  return h(
    'div.notice.seeking.pool',
    { key: wishName(pool) },
    h('p', null, h('strong', null, t('pairing.other_terms')), h('small', null, what)),
    button(t('pairing.play_them'), () => join(pool), { look: 'primary' }),
  );
}

/** Follows the player from page to page while they wait for an opponent. */
export function seekBar() {
  if (!lobby.seek) return h('div', { role: 'status' });
  const { kind, clock, duel, difficulty } = lobby.seek;
  const other = nearestPool(lobby.seek);
  const isSlow = lobby.seek.isSlow && !session.trouble;
  const playBot = () =>
    startMatch({ game: { kind }, clock, duel: duel || undefined, difficulty, bot: 'easy' });
  return h(
    'div',
    { role: 'status' },
    other && poolOffer(other),
    h(
      'div.notice.seeking',
      { key: 'own' },
      h('span.spinner'),
      h(
        'p',
        null,
        h('strong', null, isSlow ? t('pairing.nobody_yet') : t('pairing.searching')),
        h('small', null, wishName(lobby.seek)),
      ),
      isSlow && button(t('pairing.bot_instead'), playBot, { look: 'primary' }),
      button(t('pairing.cancel'), unseek, { key: 'cancel' }),
    ),
  );
}

/**
 * @param {string} key
 * @param {Child} who
 * @param {string} what
 * @param {Child} action
 */
function openRow(key, who, what, action) {
  return h('li', { key }, h('div', null, h('div.who', null, who), h('p.hint', null, what)), action);
}

/**
 * @param {boolean} rated
 * @param {() => unknown} sit
 */
function joinButton(rated, sit) {
  return rated && !session.me?.account
    ? h('a.button', { href: `#${accountPath()}` }, t('pairing.sign_in'))
    : button(t('pairing.play'), sit, { look: 'primary' });
}

/** @param {MatchView} match */
function openMatch(match) {
  const { match: id, game, seats, rated } = match;
  const host = seats.find((seat) => seat !== null);
  return openRow(
    id,
    host && [playerName(host, { linked: true }), host.rating && shownRating(host.rating)],
    facts(GAMES[game.kind].name(), startAndTerms(match)),
    host?.id === session.me?.id
      ? h('a.button', { href: `#/match/${id}` }, t('pairing.yours'))
      : joinButton(rated, () => takeSeat(id)),
  );
}

/** @param {SeekPool} pool */
function openSeek(pool) {
  const what = wishName(pool);
  const who = t('pairing.looking', { count: othersIn(pool) });
  return openRow(
    what,
    who,
    what,
    joinButton(pool.rated, () => join(pool)),
  );
}

/** @param {Lobby} lobby */
export function openList({ open, open_duels = [], seeks }) {
  const rows = [
    ...seeks.filter((pool) => isOffered(pool) && othersIn(pool) > 0).map(openSeek),
    ...[...open_duels, ...open]
      .filter((match) => isOffered(match) && !match.seats.some((seat) => isBlocked(seat?.id)))
      .sort((a, b) => b.created_at - a.created_at)
      .map(openMatch),
  ];
  return rows.length > 0 && section(t('home.open_matches'), null, h('ul.card.rows', null, rows));
}

/**
 * The engines that take challenges, if there are any.
 * @param {Lobby} lobby
 */
export function engineList({ engines = [] }) {
  const rows = engines
    .filter(({ kind }) => kind in GAMES)
    .map(({ player, kind }) =>
      openRow(
        `${player.id} ${kind}`,
        playerName(player),
        GAMES[kind].name(),
        link(t('pairing.challenge'), `/challenge/${player.id}?engine=${kind}`, {
          title: t('challenge.title', { name: nameInText(player) }),
        }),
      ),
    );
  return rows.length > 0 && section(t('pairing.engines'), null, h('ul.card.rows', null, rows));
}
