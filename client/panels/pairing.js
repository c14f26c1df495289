// Finding a stranger to play: the clock buttons, the list of open matches, the wait.

/** @import { Kind, Lobby, MatchView, SeekPool, TimeControl } from '../protocol.js' */
/** @import { Wish } from '../state/lobby.js' */
/** @import { Child } from '../ui/dom.js' */
import { GAMES, rulesOf } from '../games/index.js';
import { plural } from '../locales/format.js';
import { session } from '../net/session.js';
import { lobby, seek, unseek } from '../state/lobby.js';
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

/**
 * @param {Wish} a
 * @param {Wish | null} b
 */
function isSameWish(a, b) {
  return a.kind === b?.kind && terms(a.clock, a.rated) === terms(b.clock, b.rated);
}

/** @param {SeekPool} pool */
function othersIn(pool) {
  return pool.players - (isSameWish(pool, lobby.seek) ? 1 : 0);
}

/** @param {Kind} kind */
export function quickPairing(kind) {
  const rated = Boolean(session.me?.account) && remembered.get('rated') !== 'no';
  return h(
    'div.pairing',
    { role: 'group', 'aria-label': 'Play a stranger' },
    h(
      'div.pairing-head',
      null,
      h('h3.eyebrow', null, 'Play a stranger'),
      session.me?.account
        ? checkbox('Rated', rated, (isOn) => remembered.set('rated', isOn ? null : 'no'))
        : h('a', { href: '#/account' }, 'Sign in for ratings'),
    ),
    CLOCKS.map((clock) => {
      const wish = { kind, clock, rated };
      const isSought = isSameWish(wish, lobby.seek);
      const pool = lobby.latest?.seeks.find((each) => isSameWish(each, wish));
      const waiting = pool ? othersIn(pool) : 0;
      const note = clock ? `${clock.initial_ms / 60_000} min` : 'no clock';
      return h(
        'button.clock-choice',
        { type: 'button', 'aria-pressed': isSought, onclick: isSought ? unseek : () => seek(wish) },
        h('strong', null, clockName(clock)),
        h('small', { class: { waiting } }, waiting > 0 ? ` ${waiting} waiting` : ` ${note}`),
      );
    }),
  );
}

/** Follows the player from page to page while they wait for an opponent. */
export function seekBar() {
  if (!lobby.seek) return h('div', { role: 'status' });
  const { kind, clock, rated, isSlow } = lobby.seek;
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
        h('strong', null, isSlow ? 'Nobody yet. Still looking…' : 'Looking for an opponent…'),
        h('small', null, `${GAMES[kind].name()} · ${terms(clock, rated)}`),
      ),
      isSlow && button('Play the bot instead', playBot, { look: 'primary' }),
      button('Cancel', unseek, { key: 'cancel' }),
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
    ? h('a.button', { href: '#/account' }, 'Sign in')
    : button('Play', join, { look: 'primary' });
}

/** @param {MatchView} match */
function openMatch({ match: id, game, seats, time_control, rated }) {
  const host = seats.find((seat) => seat !== null);
  return openRow(
    id,
    host && [playerName(host, { linked: true }), host.rating && shownRating(host.rating)],
    `${GAMES[game.kind].name()} · ${rulesOf(game).describeStart()} · ${terms(time_control, rated)}`,
    host?.id === session.me?.id
      ? h('a.button', { href: `#/match/${id}` }, 'Yours')
      : joinButton(rated, () => takeSeat(id)),
  );
}

/** @param {SeekPool} pool */
function openSeek(pool) {
  const { kind, clock, rated } = pool;
  const what = `${GAMES[kind].name()} · ${terms(clock, rated)}`;
  const who = `${plural(othersIn(pool), 'player')} looking`;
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
    ...seeks.filter((pool) => othersIn(pool) > 0).map(openSeek),
    ...open.map(openMatch),
  ];
  if (rows.length === 0) return empty('No seat is free. Open a match, and it will be listed here.');
  return h('ul.card.rows', null, rows);
}
