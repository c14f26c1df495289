// A duel at the table: both legs at a glance, and the way from the first to the second.

/** @import { LegView, MatchView } from '../../protocol.js' */
/** @import { Table } from './index.js' */
import { inTurn, t } from '../../locales/catalogue.js';
import { api } from '../../net/api.js';
import { mayDraw, seenFromFirstLeg } from '../../state/duels.js';
import { persist } from '../../state/loading.js';
import { addSequel } from '../../state/matches.js';
import { h, part } from '../../ui/dom.js';
import { token } from '../../ui/icons.js';
import { button } from '../../ui/parts.js';
import { nameAt } from '../players.js';
import { nextTick, untilNextLegMs } from './clocks.js';
import { legOwner, seatAhead, thinkingTime } from './duel-words.js';

/**
 * Goes on to the second leg when it begins, or on arriving at the first while the second is in
 * play. Whoever comes to the first after the duel's end has come to review it, and stays. So does a
 * spectator who is studying a move.
 * @param {Table} table
 */
export function followLegs(table) {
  const { followed, observers, signal, goToLeg } = table;
  /**
   * @param {LegView} first
   * @param {string} next
   */
  async function lookAhead(first, next) {
    /** @type {MatchView | null} */
    const second = await persist(() => api(`matches/${next}`), signal).catch(() => null);
    if (!second?.duel || signal.aborted) return;
    if (second.duel.result) addSequel(followed, seenFromFirstLeg(first, second.duel));
    else if (!table.isStudying()) goToLeg(next);
  }

  observers.push(({ duel }, before) => {
    if (!duel?.next || before?.duel?.next) return;
    if (!before) lookAhead(duel, duel.next);
    else if (!table.isStudying()) goToLeg(duel.next);
  });
}

/**
 * A player is told no names, for which a phone has no room.
 * @param {MatchView} match
 * @param {number} seat
 */
function wordsFor(match, seat) {
  if (match.you === seat) return { won: t('status.you_won'), toWin: t('duel.yours') };
  if (match.you !== null) return { won: t('duel.they_won'), toWin: t('duel.theirs') };
  const name = nameAt(match, seat);
  return { won: t('status.won', { name }), toWin: t('duel.players', { name }) };
}

/**
 * @param {MatchView} match
 * @param {LegView} duel
 * @param {number} leg
 */
function legSummary(match, duel, leg) {
  const score = duel.legs[leg - 1];
  if (score && score.winner !== null) {
    const { winner, time_ms } = score;
    return [
      token(winner),
      h('span.words', null, wordsFor(match, winner).won),
      time_ms !== null && h('span.time', null, thinkingTime(time_ms)),
    ];
  }
  if (duel.result)
    return h('span.words', null, score ? t('history.aborted') : t('duel.not_played'));
  const seat = legOwner(match, leg);
  if (seat === null)
    return h('span.words', null, leg === duel.leg ? t('duel.in_play') : t('duel.to_come'));
  if (leg === 2 && seatAhead(match) === seat && match.you !== seat)
    return [token(1 - seat), h('span.words', null, t('duel.upset_needed'))];
  return [token(seat), h('span.words', null, wordsFor(match, seat).toWin)];
}

/**
 * Whose each leg is, or who won it and how fast. Once the duel is over, each leads to its review.
 * @param {MatchView} match
 */
export function legStrip(match) {
  const { duel } = match;
  if (!duel || duel.secret) return null;
  return h(
    'ol.legs',
    { 'aria-label': t('duel.legs') },
    [1, 2].map((leg) => {
      const id = duel.result && leg !== duel.leg && duel.legs[leg - 1]?.match;
      return h(
        'li',
        { 'aria-current': leg === duel.leg ? 'step' : null },
        h(
          id ? 'a' : 'div',
          id ? { href: `#/match/${id}` } : null,
          h('strong', null, t('duel.leg', { leg })),
          ' ',
          legSummary(match, duel, leg),
        ),
      );
    }),
  );
}

/**
 * Stands where the board's buttons were, between the legs.
 * @param {Table} table
 * @param {MatchView} match
 */
export function legCountdown({ followed, goToLeg }, { duel }) {
  const next = duel?.next;
  if (next) return button(t('duel.to_last_leg'), () => goToLeg(next), { look: 'primary' });
  return part(() => {
    const leftMs = untilNextLegMs(followed);
    const count = Math.ceil(leftMs / 1000);
    return h('p.next-leg', { staleIn: nextTick(leftMs, 1000) }, t('duel.next_in', { count }));
  });
}

/** @param {MatchView} match */
export function formatNote(match) {
  const { duel, seats, status } = match;
  if (!duel || duel.result || status === 'waiting') return null;
  const hasBot = seats.some((player) => player?.bot);
  return h(
    'p.hint',
    { key: 'format' },
    mayDraw(match)
      ? t('duel.engines_format')
      : inTurn(t('duel.format'), hasBot && t('duel.bots_time')),
  );
}
