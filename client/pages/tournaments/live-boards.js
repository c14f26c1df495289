// The leading duels on the projector, or why there are none.

/** @import { TournamentView } from '../../protocol.js' */
/** @import { Contest } from '../../state/tournaments.js' */
import { t } from '../../locales/catalogue.js';
import { list } from '../../locales/format.js';
import { createProgramme } from '../../panels/broadcast.js';
import { nameInText } from '../../panels/players.js';
import { stage } from '../../panels/stage.js';
import { observeTournaments } from '../../state/tournaments.js';
import { h, part } from '../../ui/dom.js';

/** More could not be read from the back of a room. */
const MOST_BOARDS = 4;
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
  const unseen = active.filter(({ won, drawn, lost }) => won + drawn + lost === 0);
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

/**
 * @param {Contest} contest
 * @param {AbortSignal} signal
 */
export function createBoards(contest, signal) {
  const programme = createProgramme(MOST_BOARDS, () => contest.view?.boards ?? [], signal);
  /** @type {number | null} */
  let idleSince = null;

  function keepUp() {
    const { boards = [], status } = contest.view ?? {};
    idleSince =
      boards.length === 0 && status === 'playing' ? (idleSince ?? performance.now()) : null;
    programme.update();
  }
  keepUp();
  observeTournaments(keepUp, signal);

  return {
    count: () => programme.showing().length,
    draw() {
      const all = programme.showing();
      if (all.length === 0) {
        return part(() =>
          noBoards(contest.view, idleSince === null ? 0 : performance.now() - idleSince),
        );
      }
      return h(
        'ul.leading-boards',
        {
          'aria-label': t('projector.boards'),
          class: { [`of-${all.length}`]: true, 'whole-stage': all.length === 1 },
        },
        all.map((each, index) =>
          h(
            'li',
            { key: each.id, class: { 'half-height': all.length + Math.min(1, index) >= 4 } },
            stage(each, { isLinked: false }),
          ),
        ),
      );
    },
  };
}
