// How a duel stands, as seen from one of its legs.

/** @import { LegView, MatchView, Seat } from '../protocol.js' */

/**
 * Whether the match's start is hidden, and its `game` and `position` are stand-ins.
 * @param {MatchView} match
 */
export function isSecret({ duel }) {
  return Boolean(duel?.secret);
}

/** @param {MatchView} match */
export function isInPlay(match) {
  return match.status === 'playing' && !isSecret(match);
}

/**
 * Whether this leg is over, and its duel is not known to be.
 * @param {MatchView} match
 */
export function isBetweenLegs({ result, duel }) {
  return Boolean(result && duel && !duel.result);
}

/**
 * The seat that won the duel, or the match if it is part of none.
 * @param {MatchView} match
 */
export function winnerOf(match) {
  const { result, duel } = match;
  return isLeftByBoth(match) ? null : ((duel ? duel.result : result)?.winner ?? null);
}

/**
 * Whether a duel ended with its class. Its tournament is cancelled, so the stored winner won nothing.
 * @param {MatchView} match
 */
export const isLeftByBoth = ({ duel, cause, seats }) =>
  Boolean(duel?.tournament) && cause === 'player_gone' && seats.every((player) => player?.gone);

/**
 * Two engines draw at one leg each, so neither races the other.
 * @param {MatchView} match
 */
export const mayDraw = ({ seats }) => seats.every((player) => player?.engine);

/** @param {MatchView} match */
export const isDrawn = ({ duel }) => duel?.result?.by === 'draw';

/**
 * In a second leg: who lost the first, and how fast they must win this one.
 * @param {LegView} duel
 */
export function chaseOf({ leg, legs: [first] }) {
  if (leg !== 2 || !first || first.winner === null || first.time_ms === null) return null;
  return { seat: 1 - first.winner, toBeatMs: first.time_ms };
}

/**
 * What a second leg says of its duel, in the seats of the first.
 * @param {LegView} first
 * @param {LegView} second
 * @returns {Pick<LegView, 'legs' | 'result'>}
 */
export function seenFromFirstLeg(first, second) {
  // Each player is the favourite once.
  const isSwapped = first.favourite === second.favourite;
  /** @param {Seat | null} seat */
  const moved = (seat) => (seat === null || !isSwapped ? seat : seat === 0 ? 1 : 0);
  return {
    legs: second.legs.map((leg) => ({ ...leg, winner: moved(leg.winner) })),
    result: second.result && { ...second.result, winner: moved(second.result.winner) },
  };
}

/**
 * Whether a seat has yet to make its first move.
 * @param {MatchView} match
 */
export function isOpening({ ply, opening }) {
  return ply - opening < 2;
}
