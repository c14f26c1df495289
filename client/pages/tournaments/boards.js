// The leading duels as small boards. They show positions and the legs that have been won, and
// never which seat can win.

/** @import { MatchView, TournamentView } from '../../protocol.js' */
/** @import { Followed } from '../../state/matches.js' */
/** @import { Contest } from '../../state/tournaments.js' */
import { t } from '../../locales/catalogue.js';
import { list } from '../../locales/format.js';
import { picture } from '../../panels/board.js';
import { nameInText, nameOf } from '../../panels/players.js';
import { follow } from '../../state/matches.js';
import { observeTournaments } from '../../state/tournaments.js';
import { h, part } from '../../ui/dom.js';
import { crown, token } from '../../ui/icons.js';

/** Longer than the rest between two duels. */
const HELD_UP_MS = 6000;
const MOST_NAMED = 4;

/**
 * Whom a round robin with nothing to play waits for. Standings do not say who is there, but anyone
 * who was would have had a duel by now.
 * @param {TournamentView} view
 */
function awaited({ standings }) {
  const active = standings.filter(({ state }) => state === 'active');
  const unseen = active.filter(({ won, lost }) => won + lost === 0);
  if (unseen.length === 0 || unseen.length === active.length || unseen.length > MOST_NAMED)
    return t('projector.held_up');
  return t('projector.held_up_by', { names: list(unseen.map(({ player }) => nameInText(player))) });
}

/**
 * @param {TournamentView | null} view
 * @param {number} idleMs
 */
function noBoards(view, idleMs) {
  const mayBeHeldUp = view?.format === 'round_robin' && view.pairing;
  return h(
    'div.no-boards',
    { staleIn: mayBeHeldUp && idleMs < HELD_UP_MS && HELD_UP_MS - idleMs + 1 },
    mayBeHeldUp && idleMs >= HELD_UP_MS
      ? [h('p', null, awaited(view)), h('p.patience', null, t('projector.patience'))]
      : t('projector.no_boards'),
  );
}

/** @param {MatchView} match */
function smallBoard({ game, position, seats, turn, duel }) {
  return [
    h('div.felt', { class: game.kind }, !duel?.secret && picture({ game, position })),
    seats.map((player, seat) =>
      h(
        'p',
        { class: { 'on-turn': turn === seat } },
        token(seat),
        h('bdi', null, player && nameOf(player)),
        duel?.legs.map(({ winner }) => winner === seat && crown()),
      ),
    ),
  ];
}

/**
 * @param {Contest} contest
 * @param {AbortSignal} signal
 */
export function createBoards(contest, signal) {
  /** A board keeps its place while ranks change. @type {{ followed: Followed, off: AbortController }[]} */
  let slots = [];
  /** @type {number | null} */
  let idleSince = null;

  /** @param {string[]} ids */
  function show(ids) {
    if (slots.length > 0) idleSince = null;
    if (ids.length === 0 && contest.view?.status === 'playing') idleSince ??= performance.now();
    const fresh = ids.filter((id) => !slots.some(({ followed }) => followed.id === id));
    const begin = (/** @type {string} */ id) => {
      const off = new AbortController();
      return { followed: follow(id, off.signal), off };
    };
    slots = slots.flatMap((slot) => {
      if (ids.includes(slot.followed.id)) return [slot];
      slot.off.abort();
      return fresh.splice(0, 1).map(begin);
    });
    slots.push(...fresh.map(begin));
  }

  const keepUp = () => show(contest.view?.boards ?? []);
  keepUp();
  observeTournaments(keepUp, signal);
  signal.addEventListener('abort', () => show([]));

  return () =>
    slots.length === 0
      ? part(() => noBoards(contest.view, idleSince === null ? 0 : performance.now() - idleSince))
      : h(
          'ul.leading-boards',
          { 'aria-label': t('projector.boards'), class: `of-${slots.length}` },
          slots.map(({ followed: { id, match } }) =>
            h('li', { key: id }, match ? smallBoard(match) : h('div.felt')),
          ),
        );
}
