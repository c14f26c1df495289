// A tournament's counted duels: one entrant's as a list, and everyone's as a cross-table.

/** @import { CountedDuel, DuelPage, Player, Standing } from '../../protocol.js' */
import { t } from '../../locales/catalogue.js';
import { number } from '../../locales/format.js';
import { api } from '../../net/api.js';
import { session } from '../../net/session.js';
import { nameInText, nameOf } from '../../panels/players.js';
import { createRefresher } from '../../state/loading.js';
import { h } from '../../ui/dom.js';
import { loading } from '../../ui/parts.js';

/** Enough for the largest round robin. */
const MOST_PAGES = 100;

/**
 * Keeps a list of duels, newest first, reading only as far back as what it has.
 * @param {string} id
 * @param {string | null} player
 * @param {AbortSignal} signal
 */
export function createDuels(id, player, signal) {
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
      const page = await api(`tournaments/${id}/duels?${query}`);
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
function seenBy({ players, points, result }, { id }) {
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

/** The page is drawn far more often than a duel ends. @type {WeakMap<CountedDuel[], Scores>} */
const tallies = new WeakMap();
/** @typedef {Map<string, { points: number, duels: CountedDuel[] }>} Scores By both players' ids. */

/** @param {CountedDuel[]} duels */
function scoresOf(duels) {
  const known = tallies.get(duels);
  if (known) return known;
  /** @type {Scores} */
  const scores = new Map();
  for (const duel of duels) {
    for (const player of duel.players) {
      const { opponent, points } = seenBy(duel, player);
      const score = scores.get(player.id + opponent.id) ?? { points: 0, duels: [] };
      score.points += points;
      score.duels.push(duel);
      scores.set(player.id + opponent.id, score);
    }
  }
  tallies.set(duels, scores);
  return scores;
}

/**
 * The points that each row took from each column. Columns go by rank, to suit a narrow screen.
 * @param {Standing[]} standings
 * @param {CountedDuel[]} duels
 */
export function crossTable(standings, duels) {
  const scores = scoresOf(duels);

  /**
   * @param {Player} player
   * @param {Player} opponent
   */
  function cell(player, opponent) {
    const score = scores.get(player.id + opponent.id);
    if (!score) return h('td', { class: { self: player.id === opponent.id } });
    const won = score.points > (scores.get(opponent.id + player.id)?.points ?? 0);
    const leg = score.duels.length === 1 && score.duels[0]?.legs[0];
    const points = number(score.points);
    return h('td', { class: { won } }, leg ? h('a', { href: `#/match/${leg}` }, points) : points);
  }

  const head = standings.map(({ rank, player }) =>
    h(
      'th',
      { scope: 'col', title: nameOf(player) },
      rank,
      h('span.visually-hidden', null, ` ${nameOf(player)}`),
    ),
  );
  const rows = standings.map(({ rank, player }) =>
    h(
      'tr',
      { key: player.id, class: { mine: player.id === session.me?.id } },
      h('th', { scope: 'row' }, h('span.hint', null, rank), ' ', h('bdi', null, nameOf(player))),
      standings.map((other) => cell(player, other.player)),
    ),
  );
  return h(
    'div.card.cross-table',
    { role: 'group', tabindex: 0, 'aria-label': t('duels.cross_table') },
    h(
      'table',
      null,
      h('thead', null, h('tr', null, h('th', { scope: 'col' }, t('leaderboard.player')), head)),
      h('tbody', null, rows),
    ),
  );
}
