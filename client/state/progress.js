// The player's ladders, lessons, streaks and rushes. The server keeps them. Work that it has yet to
// confirm waits in the browser, under its player's id, through lost links, reloads and others' turns.

/** @import { Attainment, Kind, OwnProgress, Puzzle, Request, RushAnswers, Solve } from '../protocol.js' */
/** @import { MessageOf } from '../net/socket.js' */
import { isRefusal } from '../net/refusal.js';
import { session } from '../net/session.js';
import { keepFresh, request } from '../net/socket.js';
import { notifyFailure } from '../ui/announce.js';
import { redraw } from '../ui/dom.js';
import { remembered } from '../ui/storage.js';
import { carryOver } from './carry-over.js';
import { FOR_EVER } from './feed.js';
import { isPassing, persist } from './loading.js';
import { randomKey } from './starting.js';

const KEPT_WORK = 200;
const DAY_CHECK_MS = 15_000;

/**
 * Work done before any welcome has no `player`, and is theirs who is welcomed next.
 * A rush has its `score`.
 * @typedef {{ id: string, player: string | null, go: Solve & Partial<RushAnswers>, isSolved?: boolean,
 *   score?: number }} Work
 */

/** `at` is by `performance.now()`. @type {{ player: string, own: OwnProgress, at: number } | null} */
let known = null;
/** Who waits for the next reading. @type {((own: OwnProgress) => void)[]} */
let readers = [];
/**
 * This tab's work, by id. Another tab may send it first, and then this one asks again for the answer.
 * @type {Map<string, { work: Work, resolve: (reply: MessageOf<'checked'> | null) => void }>}
 */
const awaited = new Map();
/** @type {Kind[]} */
let kinds = [];
let isSyncing = false;
let isDue = false;

/** @param {Puzzle} puzzle */
export const puzzleId = ({ game, difficulty, seed }) => `${game.kind}/${difficulty}/${seed}`;

/** As last read, or null until it has been for this player. */
export function ownProgress() {
  return known && known.player === session.me?.id ? known.own : null;
}

/** Milliseconds until the next puzzles of the day. The device's date has no part in it. */
export function restOfDay() {
  return known ? known.own.daily.ends_in_ms - (performance.now() - known.at) : Infinity;
}

/**
 * @param {Attainment | null} attainment
 * @param {Kind} kind
 */
export function inGame(attainment, kind) {
  return attainment?.games.find((game) => game.kind === kind);
}

/**
 * The steps of a lesson that are done, counted from 1.
 * @param {Kind} kind
 */
export function stepsDone(kind) {
  const waiting = ownWork().filter(({ go, isSolved }) => isSolved && go.lesson === kind);
  const confirmed = inGame(ownProgress(), kind)?.steps ?? [];
  return new Set([...confirmed, ...waiting.map(({ go }) => Number(go.step))]);
}

/**
 * The best score, counting those that have yet to be sent.
 * @param {Kind} kind
 */
export function bestRush(kind) {
  const waiting = ownWork().filter(({ go }) => go.game?.kind === kind);
  const confirmed = ownProgress()?.rushes.find((each) => each.kind === kind)?.best ?? 0;
  return Math.max(confirmed, ...waiting.map(({ score = 0 }) => score));
}

/**
 * The first step still to do, or the first of all once none is.
 * @param {Set<number>} done
 * @param {unknown[]} steps
 */
export function nextStep(done, steps) {
  return Math.max(1, steps.findIndex((_, index) => !done.has(index + 1)) + 1);
}

/**
 * Reads the progress afresh, once all the player's work is in.
 * @returns {Promise<OwnProgress>}
 */
export function readProgress() {
  return new Promise((resolve) => {
    readers.push(resolve);
    sync();
  });
}

/**
 * Keeps `ownProgress` current while a page shows it, also over midnight.
 * @param {AbortSignal} signal
 * @param {(own: OwnProgress) => void} [onRead]
 */
export function followProgress(signal, onRead) {
  const refresh = () => readProgress().then((own) => signal.aborted || onRead?.(own));
  keepFresh(refresh, signal);
  if (signal.aborted) return;
  const check = () => (restOfDay() <= 0 && readers.length === 0 ? refresh() : redraw());
  const timer = setInterval(check, DAY_CHECK_MS);
  signal.addEventListener('abort', () => clearInterval(timer));
}

/**
 * Hands in a go at a puzzle or a lesson's step.
 * @param {Solve} go
 * @param {boolean} [isSolved] Has a step show as done meanwhile.
 * @returns {Promise<MessageOf<'checked'> | null>} Null after a refusal, which is shown.
 */
export function handIn(go, isSolved = false) {
  const work = { id: randomKey(), player: session.me?.id ?? null, go, isSolved };
  save([...allWork(), work]);
  return new Promise((resolve) => {
    awaited.set(work.id, { work, resolve });
    sync();
  });
}

/**
 * @param {RushAnswers} go
 * @param {number} score
 */
export function handInRush(go, score) {
  save([...allWork(), { id: randomKey(), player: session.me?.id ?? null, go, score }]);
  sync();
}

/**
 * Sends what is waiting, on every new socket.
 * @param {Kind[]} games
 */
export function startHandingIn(games) {
  kinds = games;
  keepFresh(() => {
    const all = allWork();
    if (all.some(({ player }) => player === null))
      save(all.map((work) => ({ ...work, player: work.player ?? session.me?.id ?? null })));
    sync();
  }, FOR_EVER);
}

/** @returns {Work[]} */
function allWork() {
  try {
    return JSON.parse(remembered.get('unsent-work') ?? '[]').filter(
      (/** @type {Work | null} */ work) => work?.go,
    );
  } catch {
    return [];
  }
}

const ownWork = () => allWork().filter(({ player }) => !player || player === session.me?.id);

/** @param {Work[]} work */
function save(work) {
  remembered.set('unsent-work', work.length > 0 ? JSON.stringify(work.slice(-KEPT_WORK)) : null);
}

/** One request at a time: a slip must count before the win after it, and no answer may be stale. */
async function sync() {
  isDue = true;
  if (isSyncing) return;
  isSyncing = true;
  while (isDue) {
    isDue = false;
    await persist(sendNext, FOR_EVER).catch(notifyFailure);
    redraw();
  }
  isSyncing = false;
}

async function sendNext() {
  const player = session.me?.id;
  if (!player) return;
  try {
    const carrying = carryOver(player, kinds);
    const asked = [...awaited.values()].find(({ work }) => work.player === player);
    const work = ownWork()[0] ?? asked?.work;
    if (carrying) await carrying;
    else if (work) await send(work, player);
    else if (readers.length > 0) await read(player);
    else return;
    isDue = true;
  } catch (error) {
    // The next socket starts this again, for whoever it then belongs to.
    if (!isRefusal(error, 'offline')) throw error;
  }
}

/** @param {string} player */
async function read(player) {
  const served = readers.length;
  /** @type {MessageOf<'progress'>} */
  const own = await request({ type: 'progress' });
  known = { player, own, at: performance.now() };
  for (const resolve of readers.slice(0, served)) resolve(own);
  readers = readers.slice(served);
}

/**
 * @param {Work} work
 * @param {string} player
 */
async function send(work, player) {
  /** @param {Work[]} instead */
  const replace = (...instead) =>
    save(allWork().flatMap((each) => (each.id === work.id ? instead : [each])));
  try {
    const body = /** @type {Request} */ ({ type: work.go.answers ? 'rush' : 'solve', ...work.go });
    /** @type {MessageOf<'checked'>} */
    const reply = await request(body);
    known = { player, own: reply.progress, at: performance.now() };
    replace();
    awaited.get(work.id)?.resolve(reply);
  } catch (error) {
    if (isPassing(error)) throw error;
    notifyFailure(error);
    awaited.get(work.id)?.resolve(null);
    // A step that its class will not take is still the player's own.
    const { assignment, task: _, ...go } = work.go;
    replace(...(assignment ? [{ ...work, go }] : []));
  }
  awaited.delete(work.id);
}
