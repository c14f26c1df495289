// A list of finished matches that grows a page at a time.

/** @import { MatchPage, MatchView } from '../protocol.js' */
import { GAMES, rulesOf } from '../games/index.js';
import { day, plural } from '../locales/format.js';
import { api } from '../net/api.js';
import { messageOf } from '../ui/announce.js';
import { h, redraw } from '../ui/dom.js';
import { button, empty, loading } from '../ui/parts.js';
import { playerName, ratingChange, terms } from './players.js';

/**
 * Pages of the public list of finished matches.
 * @param {Record<string, string>} filters
 * @returns {(cursor: string | null) => Promise<MatchPage>}
 */
export function publicPages(filters) {
  return (cursor) => {
    const query = new URLSearchParams({
      status: 'finished',
      ...filters,
      ...(cursor && { cursor }),
    });
    return api(`matches?${query}`);
  };
}

/**
 * @param {(cursor: string | null) => Promise<MatchPage>} load
 * @param {string} [player] The id of the player whose results these are.
 */
export function createHistory(load, player) {
  /** @type {MatchView[]} */
  const matches = [];
  /** @type {string | null} */
  let cursor = null;
  /** @type {string | null} */
  let problem = null;
  let isLoading = false;

  async function more() {
    if (isLoading) return;
    isLoading = true;
    problem = null;
    try {
      const page = await load(cursor);
      matches.push(...page.matches.filter(({ seats }) => !seats.includes(null)));
      cursor = page.next;
    } catch (error) {
      problem = messageOf(error);
    }
    isLoading = false;
    redraw();
  }
  more();

  return () => [
    matches.length > 0
      ? h(
          'ul.card.rows.history',
          null,
          matches.map((match) => historyRow(match, player)),
        )
      : !problem && (isLoading ? loading() : empty('No finished matches yet.')),
    problem && h('p.problem', { role: 'alert' }, problem),
    (cursor || problem) &&
      button(problem ? 'Try again' : 'Older matches', more, {
        class: 'older',
        'aria-disabled': isLoading,
      }),
  ];
}

/**
 * @param {MatchView} match
 * @param {string} [player]
 */
function historyRow(match, player) {
  const { game, seats } = match;
  const winner = match.result?.winner ?? null;
  const own = seats.findIndex((seat) => player !== undefined && seat?.id === player);
  const name = (/** @type {number} */ seat) => seats[seat] && playerName(seats[seat]);
  const outcome = winner === null ? 'Aborted' : winner === own ? 'Won' : 'Lost';
  const change = match.rating_changes?.[own];
  const facts = [
    GAMES[game.kind].name(),
    rulesOf(game).describeStart(),
    terms(match.time_control, match.rated),
  ];
  return h(
    'li',
    { key: match.match },
    h(
      'a',
      { href: `#/match/${match.match}` },
      own >= 0 && h('span.outcome', { class: outcome.toLowerCase() }, outcome),
      h(
        'div',
        null,
        h(
          'div.who',
          null,
          own >= 0
            ? name(1 - own)
            : [
                name(winner ?? 0),
                h('span.hint', null, winner === null ? ' and ' : ' beat '),
                name(1 - (winner ?? 0)),
              ],
          change !== undefined && ratingChange(change),
        ),
        h('p.hint', null, [...facts, plural(match.ply, 'move')].join(' · ')),
      ),
      h('span.hint.date', null, day(match.created_at)),
    ),
  );
}
