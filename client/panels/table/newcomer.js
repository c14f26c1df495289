// Help that needs no asking: how to move in a first match, and forced moves against a bot.

/** @import { MatchView } from '../../protocol.js' */
/** @import { Panel, Table } from './index.js' */
import { GAMES, rulesOf } from '../../games/index.js';
import { FORCED_PAUSE_MS } from '../../games/line.js';
import { inTurn } from '../../locales/catalogue.js';
import { isBetweenLegs, isInPlay } from '../../state/duels.js';
import { isMyTurn, play } from '../../state/matches.js';
import { h, redraw } from '../../ui/dom.js';
import { remembered } from '../../ui/storage.js';
import { opposingBot } from './coach.js';

/**
 * It stays for the whole of that match, so that the board stays put.
 * @type {Panel}
 */
export function firstMatchTip({ observers }) {
  /** @param {MatchView} match */
  const name = ({ game }) => `first-match-${game.kind}`;
  observers.push((match) => {
    if (match.you !== null && isInPlay(match) && !remembered.get(name(match))) {
      remembered.set(name(match), match.match);
    }
  });
  return (match) => {
    if (!(isInPlay(match) || isBetweenLegs(match)) || remembered.get(name(match)) !== match.match)
      return null;
    const { howToMove, whyDealt } = GAMES[match.game.kind];
    const how = howToMove(matchMedia('(pointer: coarse)').matches);
    return h('p.tip', { 'data-shows': 'tip' }, inTurn(how, match.opening > 0 && whyDealt?.()));
  };
}

/**
 * The move that is about to play itself, if there is one.
 * @param {Table} table
 * @param {MatchView} match
 */
export function selfPlaying({ cursor, followed }, match) {
  const isDue = opposingBot(match) && isMyTurn(match) && cursor === null && !followed.pending;
  return isDue ? rulesOf(match.game).onlyMove(match.position) : null;
}

/** @param {Table} table */
export function playForcedMoves(table) {
  const { followed, observers, signal } = table;
  let timer = 0;
  observers.push((match) => {
    clearTimeout(timer);
    const move = selfPlaying(table, match);
    if (!move) return;
    timer = setTimeout(() => {
      play(followed, move);
      redraw();
    }, FORCED_PAUSE_MS);
  });
  signal.addEventListener('abort', () => clearTimeout(timer));
}
