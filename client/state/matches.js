// The matches that this tab follows.

/** @import { ChatLine, LegView, MatchView, Message, Move, Redaction } from '../protocol.js' */
/** @import { MessageOf } from '../net/socket.js' */
/** @import { Pending } from './unsent.js' */
import { isRefusal } from '../net/refusal.js';
import { session } from '../net/session.js';
import { keepFresh, listen, onLinkLost, request, tell } from '../net/socket.js';
import { messageOf, notifyFailure } from '../ui/announce.js';
import { redraw } from '../ui/dom.js';
import { forgetUnsent, keepUnsent, unsentMoves } from './unsent.js';

/** How long a bot's instant answer is held back. On the clock, the wait is the player's time. */
const BOT_PAUSE_MS = 650;
const TIMED_BOT_PAUSE_MS = 200;
const KEPT_CHAT_LINES = 200;

/**
 * @typedef {object} Followed
 * @property {string} id
 * @property {MatchView | null} match Null until it arrives. Replaced on each change.
 * @property {string | null} problem Why it cannot be shown.
 * @property {Pending | null} pending A move sent and not yet confirmed.
 * @property {number} clockAt When the clocks were read, by `performance.now()`.
 * @property {number} countdownAt Likewise for the countdown.
 * @property {number | null} lostAt When the link was lost, until the match has been read again.
 * @property {boolean} wasCutOff Whether it ended while the link was down.
 * @property {ChatLine[]} chat
 * @property {{ state: MessageOf<'state'>, at: number } | null} held A bot's move, not yet shown.
 * @property {Pick<LegView, 'legs' | 'result'> | null} sequel For a first leg, how its duel ended.
 * @property {Set<Observer>} observers
 */

/** @typedef {(match: MatchView, before: MatchView | null) => void} Observer */

/** @type {Map<string, Followed>} */
const following = new Map();
/** The spectators' lines of the last match that was left, for the one that follows on from it. */
let carried = { to: '', lines: /** @type {ChatLine[]} */ ([]) };

/** @param {MatchView} match */
export function isMyTurn({ turn, you }) {
  return turn !== null && turn === you;
}

/**
 * Follows a match until `signal` is aborted.
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function follow(id, signal) {
  /** @type {Followed} */
  const followed = {
    id,
    match: null,
    problem: null,
    pending: unsentMoves().get(id) ?? null,
    clockAt: 0,
    countdownAt: 0,
    lostAt: null,
    wasCutOff: false,
    chat: carried.to === id ? carried.lines : [],
    held: null,
    sequel: null,
    observers: new Set(),
  };
  following.set(followed.id, followed);
  keepFresh(() => refresh(followed), signal);
  signal.addEventListener('abort', () => {
    const { match, chat } = followed;
    const to = match?.you === null && (match.duel?.next ?? match.rematch.next);
    if (to) carried = { to, lines: chat };
    followed.observers.clear();
    following.delete(followed.id);
    tell({ type: 'unwatch', match: id });
  });
  return followed;
}

/**
 * Whoever waits for an opponent in a hidden tab must not seem present, or the match would start
 * without waiting for them. But the lobby lists a public invitation only while its host is present,
 * so that stays followed, except on a phone, which freezes a hidden page.
 * @param {Followed} followed
 */
export function shouldSeemAway({ match }) {
  if (!document.hidden) return false;
  const isPhone = matchMedia('(pointer: coarse)').matches;
  if (!match) return isPhone;
  const { you, status, rematch } = match;
  if (you === null) return false;
  if (status === 'waiting') return isPhone || match.private || Boolean(match.challenged);
  return rematch.offered_by === you && !rematch.next;
}

/** @param {Followed} followed */
function stepAwayIfHidden(followed) {
  if (shouldSeemAway(followed)) tell({ type: 'unwatch', match: followed.id });
}

/** @param {Followed} followed */
async function refresh(followed) {
  if (shouldSeemAway(followed)) return;
  try {
    await request({ type: 'watch', match: followed.id });
    followed.problem = null;
    if (following.has(followed.id)) loadChat(followed);
    else tell({ type: 'unwatch', match: followed.id });
  } catch (error) {
    followed.problem = messageOf(error);
    if (isRefusal(error, 'damaged_match', 'no_such_match')) followed.match = null;
    if (isRefusal(error, 'rate_limited')) {
      setTimeout(() => following.has(followed.id) && refresh(followed), 2000);
    }
  }
  redraw();
}

/** @param {Followed} followed */
async function loadChat(followed) {
  if (!session.chatIsAllowed) return;
  // The history replaces these. Spectators' lines stay, since a new leg or a new server lacks them.
  const replaced = new Set(followed.chat.filter(({ room }) => room === 'players'));
  /** @type {Promise<MessageOf<'chat_history'>>} */
  const asked = request({ type: 'chat_history', match: followed.id });
  const history = await asked.catch(() => null);
  if (!history) return;
  const kept = followed.chat.filter((line) => !replaced.has(line));
  const older = kept.filter(({ line }) => !history.lines.some((each) => each.line === line));
  setChat(followed, [...older, ...history.lines]);
  redraw();
}

/**
 * Sends a line of chat. However often it is sent, its key makes it one line.
 * @param {Followed} followed
 * @param {{ text: string, key: string }} line
 */
export async function say(followed, line) {
  const send = () => request({ type: 'chat', match: followed.id, ...line });
  try {
    await send();
  } catch (error) {
    // A new socket repeats what was unanswered before it follows the match again.
    if (!isRefusal(error, 'not_following')) throw error;
    await send();
  }
}

/**
 * Plays a move. It names its ply, so however often it is sent it lands at most once.
 * @param {Followed} followed
 * @param {Move} move
 */
export async function play(followed, move) {
  if (!followed.match || followed.pending) return;
  followed.pending = { ply: followed.match.ply, move };
  keepUnsent(followed.id, followed.pending);
  await deliver(followed.id, followed.pending);
}

/**
 * The match may be left, or followed anew, while its move is on the way.
 * @param {string} id
 * @param {Pending} pending
 */
async function deliver(id, pending) {
  const isRefused = await request({ type: 'move', match: id, ...pending }).then(
    () => false,
    (error) => {
      // These two mean that the match moved on, perhaps by this very move.
      if (!isRefusal(error, 'stale_ply', 'match_over')) notifyFailure(error);
      return true;
    },
  );
  forgetUnsent(id, pending);
  const followed = following.get(id);
  if (followed && isRefused) await refresh(followed);
  if (followed?.pending?.ply === pending.ply) followed.pending = null;
  redraw();
}

/**
 * @param {Followed} followed
 * @param {MatchView} latest
 */
function show(followed, latest) {
  const { match: before, sequel } = followed;
  const match = latest.duel && sequel ? { ...latest, duel: { ...latest.duel, ...sequel } } : latest;
  followed.match = match;
  if (followed.pending?.ply !== match.ply || match.result) followed.pending = null;
  // The end opens the spectators' room to the players.
  if (match.result && before && !before.result) loadChat(followed);
  stepAwayIfHidden(followed);
  for (const observer of followed.observers) observer(match, before);
}

/**
 * Tells a first leg how its duel ended, which the server says only in the second.
 * @param {Followed} followed
 * @param {Followed['sequel']} sequel
 */
export function addSequel(followed, sequel) {
  followed.sequel = sequel;
  if (followed.match) show(followed, followed.match);
  redraw();
}

/**
 * @param {Followed} followed
 * @param {MessageOf<'state'>} state
 * @param {number} at
 */
function advance(followed, { move, ...progress }, at) {
  const { match } = followed;
  if (!match || progress.seq <= match.seq) return;
  if (progress.ply !== match.ply + (move ? 1 : 0)) {
    refresh(followed);
    return;
  }
  followed.clockAt = followed.countdownAt = at;
  const moves = move ? [...match.moves, move] : match.moves;
  show(followed, { ...match, countdown: undefined, ...progress, moves });
}

/** @param {Followed} followed */
function release(followed) {
  const { held } = followed;
  followed.held = null;
  if (held) advance(followed, held.state, held.at);
  redraw();
}

/**
 * @param {Followed} followed
 * @param {MessageOf<'state'>} state
 */
function receiveState(followed, state) {
  if (followed.held && state.seq <= followed.held.state.seq) return;
  release(followed);
  const { match } = followed;
  const held = { state, at: performance.now() };
  const isBotsAnswer = state.move && match?.you !== null && match?.seats[match.ply % 2]?.bot;
  if (!isBotsAnswer) return advance(followed, state, held.at);
  followed.held = held;
  const pause = state.clock?.running === match.you ? TIMED_BOT_PAUSE_MS : BOT_PAUSE_MS;
  setTimeout(() => followed.held === held && release(followed), pause);
}

/**
 * @param {Followed} followed
 * @param {MatchView} match
 */
function receiveMatch(followed, match) {
  if (followed.match && match.seq < followed.match.seq) return;
  followed.wasCutOff ||=
    followed.lostAt !== null && Boolean(match.result && !followed.match?.result);
  followed.held = followed.lostAt = null;
  followed.clockAt = followed.countdownAt = performance.now();
  show(followed, match);
}

/**
 * @param {Followed} followed
 * @param {string} next
 */
function receiveNextLeg(followed, next) {
  release(followed);
  const { match } = followed;
  if (match?.duel) show(followed, { ...match, duel: { ...match.duel, next, next_in_ms: null } });
}

/** @param {Message} message */
function receive(message) {
  if (message.type === 'redactions') return redactChat(message.players);
  const followed = 'match' in message && following.get(message.match ?? '');
  if (!followed) return;
  if (message.type === 'match') return receiveMatch(followed, message);
  const { match } = followed;
  if (!match) return;
  switch (message.type) {
    case 'state':
      return receiveState(followed, message);
    case 'presence': {
      const { seats, spectators, countdown } = message;
      followed.countdownAt = performance.now();
      return show(followed, { ...match, presence: { seats, spectators }, countdown });
    }
    case 'rematch': {
      const { offered_by, next } = message;
      return show(followed, { ...match, rematch: { offered_by, next } });
    }
    case 'next_leg':
      return receiveNextLeg(followed, message.next);
    case 'chat':
      return setChat(followed, [...followed.chat, message]);
  }
}

/**
 * @param {Followed} followed
 * @param {ChatLine[]} lines
 */
function setChat(followed, lines) {
  const distinct = new Map(lines.map((line) => [line.line, line]));
  followed.chat = [...distinct.values()].slice(-KEPT_CHAT_LINES);
}

/** @param {Redaction[]} redactions */
function redactChat(redactions) {
  for (const followed of following.values()) {
    followed.chat = followed.chat.flatMap((line) => {
      const found = redactions.find(({ player }) => player.id === line.from.id);
      return found?.silenced ? [] : [{ ...line, from: found?.renamed ? found.player : line.from }];
    });
  }
}

listen(receive);
onLinkLost((since) => {
  for (const followed of following.values()) followed.lostAt ??= since;
});
document.addEventListener('visibilitychange', () => following.forEach(stepAwayIfHidden));
for (const [id, pending] of unsentMoves()) deliver(id, pending);
