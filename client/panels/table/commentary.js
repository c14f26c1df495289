// What a change in a match sounds like, and what a screen reader is told of it.

/** @import { MatchView } from '../../protocol.js' */
/** @import { Table } from './index.js' */
import { rulesOf } from '../../games/index.js';
import { inTurn, t } from '../../locales/catalogue.js';
import { isInPlay, isOpening, winnerOf } from '../../state/duels.js';
import { isMyTurn } from '../../state/matches.js';
import { announce } from '../../ui/announce.js';
import { playSound } from '../../ui/sound.js';
import { nameAt } from '../players.js';
import { race } from './duel-words.js';
import { headline, reason } from './status.js';

/** @param {MatchView} match */
const spokenHeadline = (match) => t('spoken.headline', { headline: headline(match) });

/** @param {Table} table */
export function commentate(table) {
  /** @param {MatchView} match */
  const stakes = (match) =>
    isInPlay(match) && match.duel && race(table.followed, match, match.duel);

  table.observers.push((match, before) => {
    if (!before) {
      if (isInPlay(match) && match.you !== null && isOpening(match)) playSound('start');
      announce(inTurn(spokenHeadline(match), stakes(match)));
      return;
    }
    if (match.ply > Math.max(before.ply, match.opening)) announceMove(table, match);
    if (match.result && !before.result) {
      playSound(match.you !== null && winnerOf(match) === match.you ? 'won' : 'ended');
      announce(inTurn(spokenHeadline(match), reason(match, table.followed.wasCutOff)));
    } else if (isInPlay(match) && !isInPlay(before)) {
      playSound('start');
      announce(inTurn(t('spoken.started'), spokenHeadline(match), stakes(match)));
    } else if (match.ply > before.ply) {
      playSound(isMyTurn(match) ? 'turn' : 'move');
      if (isMyTurn(match))
        announce(inTurn(t('spoken.your_turn'), rulesOf(match.game).describe(match.position)));
    }
    if (match.you !== null) announceOpponent(match, before, 1 - match.you);
  });
}

/**
 * @param {Table} table
 * @param {MatchView} match
 */
function announceMove({ steps }, match) {
  const last = steps.at(-1)?.last;
  if (!last) return;
  const said = rulesOf(match.game).describeMove(last.before, last.move);
  announce(last.seat === match.you ? said.yours() : said.by(nameAt(match, last.seat)));
}

/**
 * @param {MatchView} match
 * @param {MatchView} before
 * @param {number} seat
 */
function announceOpponent(match, before, seat) {
  const name = nameAt(match, seat);
  const isHere = match.presence.seats[seat];
  if (before.status === 'playing' && isHere !== before.presence.seats[seat]) {
    announce(isHere ? t('spoken.is_here', { name }) : t('spoken.is_away', { name }));
  }
  if (match.rematch.offered_by === seat && before.rematch.offered_by === null) {
    playSound('start');
    announce(t('spoken.offers_rematch', { name }));
  }
}
