// The leading duels as small boards. They show positions and the legs that have been won, and
// never which seat can win.

/** @import { MatchView } from '../../protocol.js' */
/** @import { Followed } from '../../state/matches.js' */
/** @import { Contest } from '../../state/tournaments.js' */
import { t } from '../../locales/catalogue.js';
import { picture } from '../../panels/board.js';
import { nameOf } from '../../panels/players.js';
import { follow } from '../../state/matches.js';
import { observeTournaments } from '../../state/tournaments.js';
import { h } from '../../ui/dom.js';
import { crown, token } from '../../ui/icons.js';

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

  /** @param {string[]} ids */
  function show(ids) {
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
      ? h('p.no-boards', null, t('projector.no_boards'))
      : h(
          'ul.leading-boards',
          { 'aria-label': t('projector.boards'), class: `of-${slots.length}` },
          slots.map(({ followed: { id, match } }) =>
            h('li', { key: id }, match ? smallBoard(match) : h('div.felt')),
          ),
        );
}
