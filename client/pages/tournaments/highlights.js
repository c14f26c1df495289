// After the podium: a few moments, each a link to its review.

/** @import { Highlight, Highlights } from '../../protocol.js' */
/** @import { Scene } from '../../games/interface.js' */
/** @import { Contest } from '../../state/tournaments.js' */
import { endOf, upTo } from '../../games/line.js';
import { inTurn, t } from '../../locales/catalogue.js';
import { mistakeWords, slipScene } from '../../panels/audience.js';
import { picture } from '../../panels/board.js';
import { nameAt } from '../../panels/players.js';
import { thinkingTime } from '../../panels/table/duel-words.js';
import { winnerOf } from '../../state/duels.js';
import { unaidedMatch } from '../../state/fair-play.js';
import { persist } from '../../state/loading.js';
import { observeTournaments, readTournament } from '../../state/tournaments.js';
import { h, redraw } from '../../ui/dom.js';

/** @param {number} ms */
const shortTime = (ms) => thinkingTime(ms, ms < 1000 ? 3 : 1);

/**
 * @param {Highlight} highlight
 * @returns {{ title: string, text: string, scene: Scene, move?: number } | null}
 */
function describe(highlight) {
  const { leg } = highlight;
  const start = { game: leg.game, ...endOf(upTo(leg, leg.opening)), last: null };
  /** @param {number} winner */
  const names = (winner) => [nameAt(leg, winner), nameAt(leg, 1 - winner)];
  switch (highlight.kind) {
    case 'fastest_win': {
      const [name = '', other = ''] = names(leg.result?.winner ?? 0);
      const text = t('highlight.fastest_about', {
        name,
        other,
        time: shortTime(highlight.time_ms),
      });
      return { title: t('highlight.fastest'), text, scene: start };
    }
    case 'closest_duel': {
      const [name = '', other = ''] = names(winnerOf(leg) ?? 0);
      const text = t('highlight.closest_about', { name, other, time: shortTime(highlight.gap_ms) });
      return { title: t('highlight.closest'), text, scene: start };
    }
    case 'trap': {
      const { ply, mistake, players } = highlight;
      const move = leg.moves[ply];
      if (!move || unaidedMatch()) return null;
      return {
        title: players > 1 ? t('highlight.trap') : t('highlight.slip'),
        text: inTurn(
          players > 1 && t('highlight.caught', { count: players }),
          mistakeWords(leg.game.kind, mistake),
        ),
        scene: slipScene(upTo(leg, ply), { move, best: null }),
        move: ply + 1,
      };
    }
    default:
      return null;
  }
}

/** @param {Highlight} highlight */
function card(highlight) {
  const about = describe(highlight);
  return (
    about &&
    h(
      'li',
      null,
      h(
        'a',
        { href: `#/match/${highlight.leg.match}?move=${about.move ?? highlight.leg.opening + 1}` },
        h('span', { 'aria-hidden': true }, picture(about.scene)),
        h('span', null, h('strong.highlight-title', null, about.title), ' ', about.text),
      ),
    )
  );
}

/**
 * @param {Contest} contest
 * @param {AbortSignal} signal
 */
export function createHighlights(contest, signal) {
  /** @type {Highlight[]} */
  let all = [];
  /** @type {number | undefined} */
  let readAt;

  // A name that a moderator removes changes the tournament too.
  async function keepUp() {
    const { status, seq } = contest.view ?? {};
    if (status !== 'finished' || seq === readAt) return;
    readAt = seq;
    /** @type {Highlights | null} */
    const read = await persist(() => readTournament(contest, '/highlights'), signal).catch(
      () => null,
    );
    if (seq === readAt) all = read?.highlights ?? [];
    redraw();
  }
  keepUp();
  observeTournaments(keepUp, signal);
  return () =>
    all.length > 0 && h('ul.highlights', { 'aria-label': t('highlight.label') }, all.map(card));
}
