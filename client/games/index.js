// The list of games. Nothing outside this folder names one.

/** @import { Game, Kind } from '../protocol.js' */
/** @import { GameModule } from './interface.js' */
import { euclid } from './euclid/index.js';
import { paintChain } from './paint-chain/index.js';

/** @type {Record<Kind, GameModule>} */
export const GAMES = { paint_chain: paintChain, euclid };

export const KINDS = /** @type {[Kind, ...Kind[]]} */ (Object.keys(GAMES));

/** Offered until another is chosen. */
export const FIRST_KIND = KINDS[0];

/** @param {Game} game */
export function rulesOf(game) {
  return GAMES[game.kind].rules(game);
}

/**
 * Whether something is of a game on this list. A newer server may have others.
 * @param {{ kind: string } | { game: { kind: string } }} entry
 */
export function isKnown(entry) {
  return ('game' in entry ? entry.game : entry).kind in GAMES;
}
