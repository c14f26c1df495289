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
