// Finding a stranger to play: the clock buttons, the list of open matches, the wait.

/** @import { Kind, Lobby, MatchView, SeekPool, TimeControl } from '../protocol.js' */
/** @import { Wish } from '../state/lobby.js' */
/** @import { Child } from '../ui/dom.js' */
import { GAMES, isKnown } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { facts } from '../locales/format.js';
import { isBlocked, session } from '../net/session.js';
import { accountPath } from '../net/signed-out.js';
import { chosenDifficulty } from '../state/difficulty.js';
import { isSameWish, lobby, seek, unseek } from '../state/lobby.js';
import { startMatch, takeSeat } from '../state/starting.js';
import { h } from '../ui/dom.js';
import { checkbox } from '../ui/forms.js';
import { button, empty, link, section } from '../ui/parts.js';
import { remembered } from '../ui/storage.js';
import {
  clockName,
  difficultyName,
  nameInText,
  playerName,
  shownRating,
  startAndTerms,
  terms,
} from './players.js';

export const USUAL_CLOCK = { initial_ms: 180_000, increment_ms: 2000 };

/** @type {(TimeControl | null)[]} */
export const CLOCKS = [
  { initial_ms: 60_000, increment_ms: 0 },
  USUAL_CLOCK,
  { initial_ms: 600_000, increment_ms: 5000 },
  null,
];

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

/** @param {boolean} isOn */
function setRated(isOn) {
  remembered.set('rated', isOn ? null : 'no');
}

/** @param {boolean} isOn */
function setDuel(isOn) {
  remembered.set('duel', isOn ? 'yes' : null);
  if (!isOn && session.me?.account) setRated(false);
}

/** @param {Kind} kind */
export function quickPairing(kind) {
  const rated = Boolean(session.me?.account) && remembered.get('rated') !== 'no';
  const duel = rated || remembered.get('duel') !== null;
  const single = rated ? t('pairing.unrated') : t('pairing.no_duel');
  const untimed = duel ? single : t('pairing.no_clock');
  return h(
    'div.pairing',
    { role: 'group', 'aria-label': t('pairing.title') },
    h(
      'div.pairing-head',
      null,
      h('h3.eyebrow', null, t('pairing.title')),
      h(
        'div.row',
        null,
        checkbox(t('duel.name'), duel, setDuel),
        session.me?.account
          ? checkbox(t('match.rated'), rated, setRated)
          : h('a', { href: `#${accountPath()}` }, t('pairing.sign_in_for_ratings')),
      ),
    ),
    CLOCKS.map((clock) => {
      // A duel needs a clock.
      const wish = {
        kind,
        clock,
        difficulty: chosenDifficulty(),
        rated: rated && clock !== null,
        duel: duel && clock !== null,
      };
      const isSought = isSameWish(wish, lobby.seek);
      const pool = lobby.latest?.seeks.find((each) => isSameWish(each, wish));
      const waiting = pool ? othersIn(pool) : 0;
      const note = clock ? t('pairing.minutes', { count: clock.initial_ms / 60_000 }) : untimed;
      return h(
        'button.clock-choice',
        { type: 'button', 'aria-pressed': isSought, onclick: isSought ? unseek : () => seek(wish) },
        h('strong', null, clockName(clock)),
        h(
          'small',
          { class: { waiting } },
          ' ',
          waiting > 0 ? t('pairing.waiting', { count: waiting }) : note,
        ),
      );
    }),
    duel && h('p.hint', null, t('duel.format')),
  );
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
  if (rows.length === 0) return empty(t('pairing.none_open'));
  return h('ul.card.rows', null, rows);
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
