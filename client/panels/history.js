// A list of finished matches that grows a page at a time.

/** @import { MatchPage, MatchView } from '../protocol.js' */
import { GAMES, isKnown } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { day, facts } from '../locales/format.js';
import { api } from '../net/api.js';
import { isBetweenLegs, isDrawn, winnerOf } from '../state/duels.js';
import { messageOf } from '../ui/announce.js';
import { h, redraw } from '../ui/dom.js';
import { button, empty, loading } from '../ui/parts.js';
import { playerName, ratingChange, startAndTerms } from './players.js';

/**
 * Pages of the public list of matches that were played, the last to end first.
 * @param {Record<string, string>} filters
 * @returns {(cursor: string | null) => Promise<MatchPage>}
 */
export function publicPages(filters) {
  return (cursor) => {
    const query = new URLSearchParams({
      status: 'finished',
      order: 'ended',
      started: 'true',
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
      // A duel is listed once, by the leg that ended it.
      matches.push(...page.matches.filter((match) => isKnown(match) && !isBetweenLegs(match)));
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
      : !problem && (isLoading ? loading() : empty(t('history.empty'))),
    problem && h('p.problem', { role: 'alert' }, problem),
    (cursor || problem) &&
      button(problem ? t('history.try_again') : t('history.older'), more, {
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
  const winner = winnerOf(match);
  const own = seats.findIndex((seat) => player !== undefined && seat?.id === player);
  const change = match.rating_changes?.[own];
  return h(
    'li',
    { key: match.match },
    h(
      'a',
      { href: `#/match/${match.match}` },
      own >= 0 &&
        (isDrawn(match) ? h('span.outcome', null, t('history.drawn')) : outcome(winner, own)),
      h(
        'div',
        null,
        h(
          'div.who',
          null,
          own >= 0 ? seatedAs(match, 1 - own) : pairing(match, winner),
          change !== undefined && ratingChange(change),
        ),
        h(
          'p.hint',
          null,
          facts(
            GAMES[game.kind].name(),
            startAndTerms(match),
            own < 0 && winner === null && !isDrawn(match) ? t('history.aborted') : howItWent(match),
          ),
        ),
      ),
      h('span.hint.date', null, day(match.ended_at ?? match.created_at)),
    ),
  );
}

/** @param {MatchView} match */
function howItWent({ duel, ply, opening }) {
  if (!duel?.result) return t('match.moves', { count: ply - opening });
  if (duel.result.by === 'draw') return t('history.by_draw');
  if (duel.result.winner === null) return undefined;
  if (duel.result.by === 'wins') return t('history.by_wins');
  return duel.result.by === 'time' ? t('history.by_time') : t('history.by_forfeit');
}

/**
 * @param {number | null} winner
 * @param {number} own
 */
function outcome(winner, own) {
  if (winner === null) return h('span.outcome', null, t('history.aborted'));
  return winner === own
    ? h('span.outcome.won', null, t('history.won'))
    : h('span.outcome.lost', null, t('history.lost'));
}

/**
 * @param {MatchView} match
 * @param {number} seat
 */
function seatedAs({ seats }, seat) {
  return seats[seat] ? playerName(seats[seat]) : h('span', null, t('seat.nobody'));
}

/**
 * @param {MatchView} match
 * @param {number | null} winner
 */
function pairing(match, winner) {
  const pieces =
    winner === null
      ? t('history.pair', { first: seatedAs(match, 0), second: seatedAs(match, 1) })
      : t('history.beat', { winner: seatedAs(match, winner), loser: seatedAs(match, 1 - winner) });
  return pieces.map((piece) => (typeof piece === 'string' ? h('span.hint', null, piece) : piece));
}
