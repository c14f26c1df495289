// The terms of a new match, which this browser remembers for each kind of opponent.

/** @import { Kind, TimeControl } from '../protocol.js' */
import { remembered } from '../ui/storage.js';

/** @typedef {'friend' | 'anyone' | 'bot' | 'here'} Opponent */

/**
 * @typedef {object} Terms
 * @property {TimeControl | null} clock
 * @property {boolean} duel
 * @property {boolean} rated
 * @property {boolean} isDealt
 * @property {Partial<Record<Kind, number[]>>} sizes For a start that is not dealt.
 * @property {boolean | null} movesFirst
 */

export const USUAL_CLOCK = { initial_ms: 180_000, increment_ms: 2000 };

/** @type {(TimeControl | null)[]} */
export const CLOCKS = [
  { initial_ms: 60_000, increment_ms: 0 },
  USUAL_CLOCK,
  { initial_ms: 600_000, increment_ms: 5000 },
  null,
];

/** @type {Opponent[]} */
const OPPONENTS = ['friend', 'anyone', 'bot', 'here'];

/** @returns {Terms} */
export function plainTerms() {
  return { clock: null, duel: false, rated: false, isDealt: true, sizes: {}, movesFirst: null };
}

export const lastOpponent = () =>
  OPPONENTS.find((name) => name === remembered.get('opponent')) ?? 'friend';

/**
 * @param {Opponent} opponent
 * @returns {Terms}
 */
export function lastTerms(opponent) {
  // 0.2.0 kept these two for strangers.
  const [rated, duel] = [remembered.get('rated') !== 'no', remembered.get('duel') !== null];
  const usual = {
    ...plainTerms(),
    ...(opponent === 'anyone' && { clock: USUAL_CLOCK, rated, duel }),
  };
  try {
    return { ...usual, ...JSON.parse(remembered.get(`terms-${opponent}`) ?? '{}') };
  } catch {
    return usual;
  }
}

/**
 * @param {Opponent} opponent
 * @param {Terms} terms
 */
export function rememberTerms(opponent, terms) {
  remembered.set('opponent', opponent);
  remembered.set(`terms-${opponent}`, JSON.stringify(terms));
}
