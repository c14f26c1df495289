// A broadcast, drawn: the board, the players and their clocks, what is at stake, and what went wrong.

/** @import { Broadcast, Frame } from './broadcast.js' */
import { GAMES } from '../games/index.js';
import { endOf, upTo } from '../games/line.js';
import { t } from '../locales/catalogue.js';
import { facts } from '../locales/format.js';
import { isBetweenLegs, isSecret } from '../state/duels.js';
import { addStylesheet, h, part } from '../ui/dom.js';
import { crown, token } from '../ui/icons.js';
import { lastSlip, slipScene, slipWords } from './audience.js';
import { picture, secretStart } from './board.js';
import { nameAt, playerName, terms } from './players.js';
import { clockFace } from './table/clocks.js';
import { legOwner, race, timeToBeat } from './table/duel-words.js';
import { headline, reason } from './table/status.js';

await addStylesheet(new URL('../styles/stage.css', import.meta.url));

/** For how many moves a slip stays the news. */
const NEWS_FOR_MOVES = 2;

/** @param {Frame} frame */
const readingOf = ({ match, clockAt, followed }) => ({ match, clockAt, lostAt: followed.lostAt });

/**
 * @param {Frame} frame
 * @param {number} seat
 */
function side(frame, seat) {
  const { seats, turn, duel, result, time_control } = frame.match;
  const player = seats[seat];
  const wins = (duel ? duel.legs : [result]).filter((leg) => leg?.winner === seat);
  return h(
    'p.side',
    { class: { [`seat-${seat}`]: true, 'on-turn': turn === seat } },
    token(seat),
    player ? playerName(player) : t('seat.free'),
    h('span.wins', null, wins.map(crown)),
    time_control &&
      !frame.isReplayed &&
      part(() => clockFace(readingOf(frame), time_control, seat)),
  );
}

/**
 * Who should win, or has.
 * @param {Frame} frame
 */
function stakes({ match, review }) {
  const { duel, game, ply, result, time_control, rated } = match;
  if (result || match.status === 'waiting') return headline(match);
  const leg = duel && t('duel.leg', { leg: duel.leg });
  const owner = duel ? legOwner(match, duel.leg) : null;
  const judged = review().slice(0, ply).at(-1)?.winner_after ?? review()[ply]?.winner_before;
  if (judged !== undefined && judged !== owner) {
    const name = nameAt(match, judged);
    return facts(
      leg,
      owner === null ? t('coach.holds_the_win', { name }) : t('audience.now_holds', { name }),
    );
  }
  if (owner !== null) return facts(leg, t('audience.should_win', { name: nameAt(match, owner) }));
  return facts(GAMES[game.kind].name(), terms(time_control, rated, Boolean(duel)));
}

/** @param {Frame} frame */
function aside(frame) {
  const { match } = frame;
  const { duel, result } = match;
  if (duel && isBetweenLegs(match)) return timeToBeat(match, duel);
  if (result) return reason(match);
  if (duel?.leg !== 2) return null;
  return frame.isReplayed ? timeToBeat(match, duel) : race(readingOf(frame), match, duel);
}

/** @param {Frame} frame */
function slipInTheNews({ match, review }) {
  const slip = lastSlip(match, review());
  return slip && (match.result || match.ply - slip.ply < NEWS_FOR_MOVES) ? slip : null;
}

/** @param {Frame} frame */
function drawFrame(frame) {
  const { match } = frame;
  const { game, result } = match;
  const slip = slipInTheNews(frame);
  // At the end, the board goes back to where it went wrong.
  const scene =
    slip && result ? slipScene(upTo(match, slip.ply - 1), slip) : { game, ...endOf(match) };
  const isRacing = match.duel?.leg === 2 && typeof match.clock?.running === 'number';
  return [
    h(
      'div.arena',
      null,
      isSecret(match) ? secretStart() : picture(scene),
      slip && result && h('span.rewound', null, t('review.move', { ply: slip.ply })),
    ),
    h('div.sides', null, side(frame, 0), side(frame, 1)),
    h(
      'div.call',
      null,
      h('p.stakes', { class: { decided: result } }, stakes(frame)),
      slip && h('p.blunder', { key: slip.ply }, slipWords(match, slip)),
      part(() => h('p.aside-line', { staleIn: isRacing && 100 }, aside(frame))),
    ),
  ];
}

/**
 * It leads to the match's own page, unless the room is only to look.
 * @param {Broadcast} broadcast
 * @param {{ isLinked?: boolean }} [options]
 */
export function stage(broadcast, { isLinked = true } = {}) {
  const frame = broadcast.shown();
  if (!frame) return h('div.live-stage');
  const { match, game, ply, result } = frame.match;
  return h(
    isLinked ? 'a.felt.live-stage' : 'div.felt.live-stage',
    {
      class: { [game.kind]: true, slipped: !result && slipInTheNews(frame)?.ply === ply },
      href: isLinked ? `#/match/${match}` : null,
    },
    drawFrame(frame),
  );
}
