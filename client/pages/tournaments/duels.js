// A tournament's counted duels, and one entrant's as a list.

/** @import { CountedDuel, DuelPage, Player } from '../../protocol.js' */
/** @import { Contest } from '../../state/tournaments.js' */
import { t } from '../../locales/catalogue.js';
import { number } from '../../locales/format.js';
import { nameInText } from '../../panels/players.js';
import { createRefresher } from '../../state/loading.js';
import { readTournament } from '../../state/tournaments.js';
import { h } from '../../ui/dom.js';
import { loading } from '../../ui/parts.js';

/** Enough for the largest round robin. */
const MOST_PAGES = 100;

/**
 * Keeps a list of duels, newest first, reading only as far back as what it has.
 * @param {Contest} contest
 * @param {string | null} player
 * @param {AbortSignal} signal
 */
export function createDuels(contest, player, signal) {
  /** @type {unknown} */
  let readFor;
  const duels = {
    /** @type {CountedDuel[] | null} */
    list: null,
    /** @param {unknown} mark Differs from the last whenever there may be new duels. */
    keepUp(mark) {
      if (mark !== readFor) refresh();
      readFor = mark;
    },
  };
  const refresh = createRefresher(async () => {
    const known = new Set(duels.list?.map(({ duel }) => duel));
    /** @type {CountedDuel[]} */
    const read = [];
    const query = new URLSearchParams(player ? { player } : {});
    for (let pages = 0; pages < MOST_PAGES && !signal.aborted; pages++) {
      /** @type {DuelPage} */
      const page = await readTournament(contest, `/duels?${query}`);
      read.push(...page.duels);
      if (!page.next || page.duels.some(({ duel }) => known.has(duel))) break;
      query.set('cursor', page.next);
    }
    const fresh = new Set(read.map(({ duel }) => duel));
    duels.list = [...read, ...(duels.list ?? []).filter(({ duel }) => !fresh.has(duel))];
  }, signal);
  return duels;
}

/**
 * @param {CountedDuel} duel
 * @param {Player} player
 */
export function seenBy({ players, points, result }, { id }) {
  const side = players[0].id === id ? 0 : 1;
  return { opponent: players[side === 0 ? 1 : 0], points: points[side], won: result.side === side };
}

/**
 * @param {CountedDuel} duel
 * @param {Player} player
 */
function outcomeOf(duel, player) {
  const { opponent, won } = seenBy(duel, player);
  const name = nameInText(opponent);
  if (duel.result.by === 'draw') return t('duels.drawn', { name });
  if (duel.result.side === null) return t('duels.void', { name });
  switch (duel.result.by) {
    case 'forfeit':
      return won ? t('duels.won_by_forfeit', { name }) : t('duels.lost_by_forfeit', { name });
    case 'time':
      return won ? t('duels.won_on_time', { name }) : t('duels.lost_on_time', { name });
    default:
      return won ? t('duels.won', { name }) : t('duels.lost', { name });
  }
}

/**
 * @param {CountedDuel[] | null} duels
 * @param {Player} player
 */
export function duelList(duels, player) {
  if (!duels) return loading();
  if (duels.length === 0) return h('p.hint', null, t('duels.none'));
  return h(
    'ul.duel-list',
    { 'aria-label': t('duels.of', { name: nameInText(player) }) },
    duels.map((duel) => {
      const { points, won } = seenBy(duel, player);
      return h(
        'li',
        { key: duel.duel },
        h('strong', { class: { won } }, `+${number(points)}`),
        h('span', null, outcomeOf(duel, player)),
        duel.legs.map((leg, index) =>
          h('a', { href: `#/match/${leg}` }, t('duel.leg', { leg: index + 1 })),
        ),
      );
    }),
  );
}
