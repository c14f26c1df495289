// Finding a stranger to play: the clock buttons, the list of open matches, the wait.

/** @import { Kind, Lobby, MatchView, SeekPool, TimeControl } from '../protocol.js' */
/** @import { Child } from '../ui/dom.js' */
import { GAMES, isKnown, rulesOf } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { facts } from '../locales/format.js';
import { session } from '../net/session.js';
import { accountPath } from '../net/signed-out.js';
import { isSameWish, lobby, seek, unseek } from '../state/lobby.js';
import { startMatch, takeSeat } from '../state/starting.js';
import { h } from '../ui/dom.js';
import { checkbox } from '../ui/forms.js';
import { button, empty } from '../ui/parts.js';
import { remembered } from '../ui/storage.js';
import { clockName, playerName, shownRating, terms } from './players.js';

/** @type {(TimeControl | null)[]} */
export const CLOCKS = [
  { initial_ms: 60_000, increment_ms: 0 },
  { initial_ms: 180_000, increment_ms: 2000 },
  { initial_ms: 600_000, increment_ms: 5000 },
  null,
];

/** @param {SeekPool} pool */
function othersIn(pool) {
  return pool.players - (isSameWish(pool, lobby.seek) ? 1 : 0);
}

/** @param {Kind} kind */
export function quickPairing(kind) {
  const rated = Boolean(session.me?.account) && remembered.get('rated') !== 'no';
  return h(
    'div.pairing',
    { role: 'group', 'aria-label': t('pairing.title') },
    h(
      'div.pairing-head',
      null,
      h('h3.eyebrow', null, t('pairing.title')),
      session.me?.account
        ? checkbox(t('match.rated'), rated, (isOn) => remembered.set('rated', isOn ? null : 'no'))
        : h('a', { href: `#${accountPath()}` }, t('pairing.sign_in_for_ratings')),
    ),
    CLOCKS.map((clock) => {
      const wish = { kind, clock, rated };
      const isSought = isSameWish(wish, lobby.seek);
      const pool = lobby.latest?.seeks.find((each) => isSameWish(each, wish));
      const waiting = pool ? othersIn(pool) : 0;
      const note = clock
        ? t('pairing.minutes', { count: clock.initial_ms / 60_000 })
        : t('pairing.no_clock');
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
  );
}

/** Follows the player from page to page while they wait for an opponent. */
export function seekBar() {
  if (!lobby.seek) return h('div', { role: 'status' });
  const { kind, clock, rated } = lobby.seek;
  const isSlow = lobby.seek.isSlow && !session.trouble;
  const playBot = () => startMatch({ game: { kind }, clock, bot: 'easy' });
  return h(
    'div',
    { role: 'status' },
    h(
      'div.notice.seeking',
      null,
      h('span.spinner'),
      h(
        'p',
        null,
        h('strong', null, isSlow ? t('pairing.nobody_yet') : t('pairing.searching')),
        h('small', null, facts(GAMES[kind].name(), terms(clock, rated))),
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
 * @param {() => unknown} join
 */
function joinButton(rated, join) {
  return rated && !session.me?.account
    ? h('a.button', { href: `#${accountPath()}` }, t('pairing.sign_in'))
    : button(t('pairing.play'), join, { look: 'primary' });
}

/** @param {MatchView} match */
function openMatch({ match: id, game, seats, time_control, rated }) {
  const host = seats.find((seat) => seat !== null);
  return openRow(
    id,
    host && [playerName(host, { linked: true }), host.rating && shownRating(host.rating)],
    facts(GAMES[game.kind].name(), rulesOf(game).describeStart(), terms(time_control, rated)),
    host?.id === session.me?.id
      ? h('a.button', { href: `#/match/${id}` }, t('pairing.yours'))
      : joinButton(rated, () => takeSeat(id)),
  );
}

/** @param {SeekPool} pool */
function openSeek(pool) {
  const { kind, clock, rated } = pool;
  const what = facts(GAMES[kind].name(), terms(clock, rated));
  const who = t('pairing.looking', { count: othersIn(pool) });
  return openRow(
    what,
    who,
    what,
    joinButton(rated, () => seek({ kind, clock, rated })),
  );
}

/** @param {Lobby} lobby */
export function openList({ open, seeks }) {
  const rows = [
    ...seeks.filter((pool) => isKnown(pool) && othersIn(pool) > 0).map(openSeek),
    ...open.filter(isKnown).map(openMatch),
  ];
  if (rows.length === 0) return empty(t('pairing.none_open'));
  return h('ul.card.rows', null, rows);
}
