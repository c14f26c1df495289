// The points that each entrant of a round robin took from each other.

/** @import { CountedDuel, Player, Standing } from '../../protocol.js' */
import { t } from '../../locales/catalogue.js';
import { number } from '../../locales/format.js';
import { session } from '../../net/session.js';
import { nameOf } from '../../panels/players.js';
import { h } from '../../ui/dom.js';
import { seenBy } from './duels.js';

/** @typedef {{ points: number, duels: CountedDuel[] }} Score */
/** @typedef {Map<string, Map<string, Score>>} Scores By the player's id, then the opponent's. */

/** The page is drawn far more often than a duel ends. @type {WeakMap<CountedDuel[], Scores>} */
const tallies = new WeakMap();

/** @param {CountedDuel[]} duels */
function scoresOf(duels) {
  const known = tallies.get(duels);
  if (known) return known;
  /** @type {Scores} */
  const scores = new Map();
  for (const duel of duels) {
    for (const player of duel.players) {
      const { opponent, points } = seenBy(duel, player);
      const own = scores.get(player.id) ?? new Map();
      const score = own.get(opponent.id) ?? { points: 0, duels: [] };
      score.points += points;
      score.duels.push(duel);
      scores.set(player.id, own.set(opponent.id, score));
    }
  }
  tallies.set(duels, scores);
  return scores;
}

/** @param {CountedDuel} duel */
const isWalkover = ({ result }) => result.by === 'forfeit';

/**
 * @param {Score[]} taken From the column's opponents.
 * @param {boolean} won
 */
function cell(taken, won) {
  const duels = taken.flatMap((score) => score.duels);
  if (duels.length === 0) return h('td');
  const leg = duels.length === 1 && duels[0]?.legs[0];
  const points = [
    number(taken.reduce((sum, score) => sum + score.points, 0)),
    duels.some(isWalkover) && h('abbr', { title: t('duels.walkover') }, t('duels.walkover_mark')),
  ];
  return h('td', { class: { won } }, leg ? h('a', { href: `#/match/${leg}` }, points) : points);
}

/**
 * Columns are numbered as the rows are, to suit a narrow screen. Whatever was won from entrants who
 * have been removed has one more, so that each row adds up.
 * @param {Standing[]} standings
 * @param {CountedDuel[]} duels
 */
export function crossTable(standings, duels) {
  const scores = scoresOf(duels);
  const listed = new Set(standings.map(({ player }) => player.id));
  const fromRemoved = (/** @type {Player} */ { id }) =>
    [...(scores.get(id) ?? [])].flatMap(([other, score]) => (listed.has(other) ? [] : [score]));
  const hasRemoved = standings.some(({ player }) => fromRemoved(player).length > 0);

  /**
   * @param {Player} player
   * @param {Player} opponent
   */
  function against(player, opponent) {
    if (player.id === opponent.id) return h('td.self');
    const score = scores.get(player.id)?.get(opponent.id);
    const given = scores.get(opponent.id)?.get(player.id)?.points ?? 0;
    return cell(score ? [score] : [], (score?.points ?? 0) > given);
  }

  const head = [
    h('th', { scope: 'col' }, t('leaderboard.player')),
    standings.map(({ player }, index) =>
      h(
        'th',
        { scope: 'col', title: nameOf(player) },
        index + 1,
        h('span.visually-hidden', null, ` ${nameOf(player)}`),
      ),
    ),
    hasRemoved && h('th.worded', { scope: 'col' }, t('duels.removed')),
    h('th.worded', { scope: 'col' }, t('standings.points')),
  ];
  const rows = standings.map(({ player, points }, index) =>
    h(
      'tr',
      { key: player.id, class: { mine: player.id === session.me?.id } },
      h(
        'th',
        { scope: 'row' },
        h('span.hint', null, index + 1),
        ' ',
        h('bdi', null, nameOf(player)),
      ),
      standings.map((other) => against(player, other.player)),
      hasRemoved && cell(fromRemoved(player), false),
      h('td.total', null, number(points)),
    ),
  );
  return [
    h(
      'div.card.cross-table',
      { role: 'group', tabindex: 0, 'aria-label': t('duels.cross_table') },
      h('table', null, h('thead', null, h('tr', null, head)), h('tbody', null, rows)),
    ),
    h('p.hint', null, t('duels.cross_table_hint')),
    duels.some(isWalkover) && h('p.hint', null, t('duels.walkover_hint')),
  ];
}
