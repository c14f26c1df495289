/** @import { Kind, Lobby, Player, TimeControl } from '../protocol.js' */
/** @import { Followed } from './matches.js' */

/** @typedef {{ kind: Kind, clock: TimeControl | null, rated: boolean }} Wish */

/** What the server has told this tab. The other files in this folder keep it current. */
export const store = {
  /** Why the server cannot be reached, while it cannot. @type {string | null} */
  trouble: null,
  /** @type {Player | null} */
  me: null,
  chatIsAllowed: false,
  /** @type {Map<string, Followed>} */
  matches: new Map(),
  /** @type {Lobby | null} */
  lobby: null,
  /** @type {(Wish & { isSlow: boolean }) | null} */
  seek: null,
};
