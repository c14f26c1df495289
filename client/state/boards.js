// The boards on a class's wall, and who holds the win on each.

/** @import { MatchView } from '../protocol.js' */
/** @import { Analyst } from './analyses.js' */
import { createAnalyst } from './analyses.js';
import { follow } from './matches.js';

/** Within what a socket may follow. */
const MOST_FOLLOWED = 100;

/**
 * @typedef {object} Board
 * @property {MatchView | null} match
 * @property {Analyst} analyst Asked only while `isJudging`.
 * @property {AbortController | null} following
 */

/** @param {MatchView} match */
export const pupilSeat = ({ seats }) => (seats[0]?.bot ? 1 : 0);

/** @param {MatchView} match */
export const isWon = (match) => match.result?.winner === pupilSeat(match);

/**
 * @param {AbortSignal} signal
 * @param {(match: MatchView) => void} [onMove]
 */
export function createBoards(signal, onMove) {
  const wall = {
    /** @type {Map<string, Board>} */
    boards: new Map(),
    isJudging: false,
    /** @param {boolean} isOn */
    setJudging(isOn) {
      wall.isJudging = isOn;
      for (const board of wall.boards.values()) if (board.match) update(board, board.match);
    },
    /**
     * Keeps these matches and no others. The first ones are followed until they end.
     * @param {string[]} matches
     */
    show(matches) {
      const before = wall.boards;
      wall.boards = new Map();
      for (const id of matches) {
        const board = wall.boards.get(id) ??
          before.get(id) ?? { match: null, analyst: createAnalyst(signal), following: null };
        wall.boards.set(id, board);
      }
      for (const [id, board] of before) if (!wall.boards.has(id)) stopFollowing(board);
      followMore();
    },
  };

  function followMore() {
    const boards = [...wall.boards];
    for (const [, board] of boards) if (board.match?.result) stopFollowing(board);
    const room = MOST_FOLLOWED - boards.filter(([, { following }]) => following).length;
    const waiting = boards.filter(([, { following, match }]) => !following && !match?.result);
    for (const [id, board] of waiting.slice(0, room)) {
      board.following = new AbortController();
      follow(id, board.following.signal).observers.add((match, before) => {
        update(board, match);
        if (before && match.ply > before.ply) onMove?.(match);
        if (match.result) followMore();
      });
    }
  }

  /** @param {Board} board */
  function stopFollowing(board) {
    board.following?.abort();
    board.following = null;
  }

  /**
   * @param {Board} board
   * @param {MatchView} match
   */
  function update(board, match) {
    board.match = match;
    board.analyst.ask(wall.isJudging && !isWon(board.match) ? board.match : null);
  }

  signal.addEventListener('abort', () => wall.show([]));
  return wall;
}
