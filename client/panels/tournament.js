// What a tournament's own pages share with the strip above each of its legs.

/** @import { MatchView, Standing, TournamentSummary, TournamentView } from '../protocol.js' */
/** @import { Contest } from '../state/tournaments.js' */
import { GAMES } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { isRefusal } from '../net/refusal.js';
import { request } from '../net/socket.js';
import { placeIn } from '../state/tournaments.js';
import { notifyFailure } from '../ui/announce.js';
import { h, part } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { button } from '../ui/parts.js';
import { minutesAndSeconds, nextTick, timeLeft } from './table/clocks.js';

const HOUR_MS = 3_600_000;

/** @param {TournamentSummary} tournament */
export function titleOf({ title, format, kind }) {
  if (title) return title;
  if (!(kind in GAMES)) return t('tournament.label');
  const game = GAMES[kind].name();
  return format === 'arena'
    ? t('tournament.arena_of', { game })
    : t('tournament.round_robin_of', { game });
}

/**
 * The time until a set start, or else what is left of an arena, which stops with the link.
 * @param {Contest} contest
 */
export function countdown(contest) {
  return part(() => {
    const { view, readAt, lostAt } = contest;
    const isStill = view?.status === 'playing' && (view.outage || lostAt !== null);
    const until = !isStill ? performance.now() : view.outage ? readAt : (lostAt ?? readAt);
    const read = view?.remaining_ms ?? view?.starts_in_ms ?? 0;
    const left = Math.max(0, read - Math.max(0, until - readAt));

    return h(
      'span.countdown',
      { role: 'timer', staleIn: !isStill && nextTick(left, 1000) },
      left > 2 * HOUR_MS ? timeLeft(left) : minutesAndSeconds(left),
    );
  });
}

/**
 * Sends a request that is no longer needed if the tournament has moved on.
 * @param {Parameters<typeof request>[0]} body
 */
export function act(body) {
  return request(body).catch((error) => {
    if (!isRefusal(error, 'tournament_over')) notifyFailure(error);
  });
}

/**
 * Pauses in an arena, or comes back to it.
 * @param {TournamentView} view
 * @param {Standing} you
 */
export function pauseButton({ tournament, format, status, pairing }, { state }) {
  if (format !== 'arena' || status !== 'playing' || !pairing) return null;
  if (state !== 'active') {
    const resume = () => act({ type: 'enter', tournament });
    const label = state === 'away' ? t('tournament.im_back') : t('tournament.resume');
    return button(label, resume, { look: 'primary' });
  }
  return button(t('tournament.pause'), () => act({ type: 'withdraw', tournament }));
}

/**
 * What a player should know of the tournament while their duel goes on.
 * @param {Contest} contest
 * @param {MatchView} match
 */
function legNews({ view, lastDuel }, { you, duel, result }) {
  if (!view || you === null) return null;
  if (view.cancelled) return h('span.news', null, t('tournament.short_cancelled'));
  if (view.for_class && !view.class) return h('span.news', null, t('task.shut_out'));
  if (result) return null;
  if (view.you?.state === 'removed') return h('span.news', null, t('tournament.short_removed'));
  if (view.status === 'finished') return h('span.news', null, t('tournament.short_over'));
  if (view.you?.state === 'paused') return h('span.news', null, t('tournament.pausing'));
  // The next duel may come before the last one's result has been read.
  if (!lastDuel || duel?.leg !== 1) return null;
  const { won, points } = lastDuel;
  return h(
    'span.news',
    { class: { won } },
    won ? t('tournament.short_won', { points }) : t('tournament.short_lost', { points }),
  );
}

/**
 * The line above a leg. It has one height whatever it holds, so that the board stays put.
 * @param {Contest} contest
 * @param {MatchView} match
 */
export function tournamentStrip(contest, match) {
  const { id, view } = contest;
  const you = placeIn(view);
  return h(
    'nav.tournament-strip',
    { 'aria-label': t('tournament.label') },
    h(
      'a',
      { href: `#/tournament/${id}` },
      icon('back'),
      h(
        'bdi',
        null,
        you
          ? t('tournament.short_place', { rank: you.rank, count: you.points })
          : view
            ? titleOf(view)
            : t('tournament.label'),
      ),
    ),
    h('div', { role: 'status' }, legNews(contest, match)),
    view?.status === 'playing' && view.remaining_ms !== null && countdown(contest),
    view && you && pauseButton(view, you),
  );
}
