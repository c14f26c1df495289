/** @import { MatchView } from '../../protocol.js' */
/** @import { Followed } from '../../state/matches.js' */
import { t } from '../../locales/catalogue.js';
import { session } from '../../net/session.js';
import { winnerOf } from '../../state/duels.js';
import { h, part } from '../../ui/dom.js';
import { crown, token } from '../../ui/icons.js';
import { playerMarks, playerName, ratingChange, shownRating } from '../players.js';
import { arrivingMs, clockFace } from './clocks.js';

/**
 * @param {Followed} followed
 * @param {MatchView} match
 */
export function seats(followed, match) {
  return h(
    'ol.seats',
    { 'aria-label': t('seat.list') },
    [0, 1].map((seat) => part(() => seatCard(followed, match, seat))),
  );
}

/**
 * @param {Followed} followed
 * @param {MatchView} match
 * @param {number} seat
 */
function seatCard(followed, match, seat) {
  const { time_control } = match;
  const player = match.seats[seat];
  const named = player ?? match.challenged;
  const hasWon = winnerOf(match) === seat;
  const change = match.rating_changes?.[seat];
  const wins = (match.score[seat] ?? 0) + (hasWon ? 1 : 0);
  const matters = match.you === null ? !match.result : match.you !== seat;
  const graceMs = arrivingMs(followed);
  const isAway = matters && !graceMs && !session.trouble && player && !match.presence.seats[seat];

  return h(
    'li.seat',
    {
      class: { [`seat-${seat}`]: true, 'on-turn': match.turn === seat, free: !player },
      staleIn: graceMs > 0 && graceMs + 1,
    },
    token(seat),
    h(
      'div.who',
      null,
      named ? playerName(named, { linked: true, marked: false }) : t('seat.free'),
      hasWon && crown(),
    ),
    h(
      'div.about',
      null,
      named && playerMarks(named),
      isAway && h('span.away', null, t('seat.away')),
      match.you === seat && h('span.you', null, t('seat.you')),
      !player &&
        !match.rated &&
        !match.duel &&
        (seat === match.opening % 2 ? t('seat.moves_first') : t('seat.moves_second')),
      player?.rating && shownRating(player.rating),
      player?.rating && change !== undefined && ratingChange(change),
      match.previous && h('span.score', null, t('seat.wins', { count: wins })),
    ),
    time_control && part(() => clockFace(followed, time_control, seat)),
  );
}
