// While a browser has a match in play that must be played unaided, none of its tabs gives a verdict.
// Such a match is rated, a tournament's, or homework without hints. Tabs share one list of them.

/** @import { MatchView, Message } from '../protocol.js' */
import { api } from '../net/api.js';
import { isRefusal } from '../net/refusal.js';
import { session } from '../net/session.js';
import { keepFresh, listen } from '../net/socket.js';
import { redraw } from '../ui/dom.js';
import { acrossTabs, storageKey } from '../ui/storage.js';
import { FOR_EVER } from './feed.js';
import { hintsAreOff, readAssignment } from './hints.js';
import { inboxItems, observeInbox } from './inbox.js';

const MOST_LISTED = 40;
const RECHECK_MS = 5000;
/** A tab that crashed never says that it has closed its match. */
const OPEN_FOR_MS = 30 * 60_000;

/**
 * `openAt` is when a tab last heard of it, until that tab leaves it.
 * @typedef {{ match: string, player?: string, isTimed: boolean, openAt?: number }} Entry
 */

/** The player's tries in play, each with its assignment. @type {Map<string, string>} */
const tries = new Map();
/** The matches that this tab follows, and so hears the end of. @type {Set<string>} */
const followed = new Set();
/** @type {(() => void)[]} */
let waiting = [];
/** @type {ReturnType<typeof setTimeout> | undefined} */
let recheck;

/** @returns {Entry[]} */
function entries() {
  try {
    return JSON.parse(acrossTabs.get('unaided') ?? '[]').filter(Boolean);
  } catch {
    return [];
  }
}

/**
 * The id of the match for whose sake verdicts are withheld, if there is one. Homework can wait for
 * days, so on a shared device one pupil's holds up another only while it is open.
 */
export function unaidedMatch() {
  const counts = (/** @type {Entry} */ { player, isTimed, openAt = 0 }) =>
    isTimed || !session.me || player === session.me.id || Date.now() - openAt < OPEN_FOR_MS;
  return entries().find(counts)?.match;
}

/** @returns {Promise<void>} Settles once verdicts may be given. */
export function verdictsAllowed() {
  return new Promise((resolve) => (unaidedMatch() ? waiting.push(resolve) : resolve()));
}

function changed() {
  if (entries().some(({ match, isTimed }) => isTimed && !followed.has(match))) {
    recheck ??= setTimeout(checkAll, RECHECK_MS);
  }
  if (waiting.length > 0 && !unaidedMatch()) {
    for (const resolve of waiting) resolve();
    waiting = [];
  }
  redraw();
}

/**
 * @param {string} match
 * @param {Partial<Entry> | null} fields Null removes it.
 */
function amend(match, fields) {
  const all = entries();
  const old = all.find((each) => each.match === match);
  if (!old && !fields) return;
  const kept = fields ? [{ match, isTimed: false, ...old, ...fields }] : [];
  const list = [...kept, ...all.filter((each) => each !== old)].slice(0, MOST_LISTED);
  acrossTabs.set('unaided', list.length > 0 ? JSON.stringify(list) : null);
  changed();
}

/** @param {string} match */
const isListed = (match) => entries().some((each) => each.match === match);

/**
 * @param {string} match
 * @param {boolean} isTimed
 */
function list(match, isTimed) {
  amend(match, {
    player: session.me?.id,
    isTimed,
    ...(followed.has(match) && { openAt: Date.now() }),
  });
}

/**
 * A duel is in play until its last leg has ended.
 * @param {Pick<MatchView, 'match' | 'result' | 'duel'>} progress
 */
function noteEnd({ match, result, duel }) {
  if (!result) return;
  tries.delete(match);
  if (!duel || duel.result) amend(match, null);
  else if (duel.next && isListed(match)) amend(match, { match: duel.next });
}

/** @param {MatchView} view */
function note(view) {
  const { match, status, you, rated, duel, attempt, time_control } = view;
  if (status !== 'playing' || you === null) return noteEnd(view);
  if (attempt) tries.set(match, attempt.assignment);
  if (rated || duel?.tournament || hintsAreOff(attempt?.assignment)) {
    list(match, time_control !== null);
  }
}

/** @param {MatchView[]} matches The player's own. */
function notePage(matches) {
  const known = new Set(tries.values());
  matches.forEach(note);
  for (const assignment of new Set(tries.values())) {
    if (!known.has(assignment)) readAssignment(assignment).catch(() => null);
  }
}

/** @param {Message} message */
function receive(message) {
  switch (message.type) {
    case 'welcome':
      return changed();
    case 'match':
      followed.add(message.match);
      return note(message);
    case 'state':
      return noteEnd(message);
    case 'next_leg':
      return isListed(message.match) && amend(message.match, { match: message.next });
    case 'unwatched':
      return close(message.match);
    case 'matches':
      return notePage(message.matches);
    case 'assignment':
      for (const [match, assignment] of tries) {
        if (assignment !== message.assignment) continue;
        if (message.hints) amend(match, null);
        else list(match, false);
      }
  }
}

/** @param {string} match */
function close(match) {
  if (followed.delete(match) && isListed(match)) amend(match, { openAt: undefined });
}

/** Any of them may have ended with no tab looking. */
async function checkAll() {
  clearTimeout(recheck);
  recheck = undefined;
  if (document.hidden) return;
  for (const { match } of entries().filter((each) => !followed.has(each.match))) {
    await api(`matches/${match}`).then(
      (view) => noteEnd(/** @type {MatchView} */ (view)),
      (error) => isRefusal(error, 'no_such_match', 'damaged_match') && amend(match, null),
    );
  }
  changed();
}

export function startFairPlay() {
  listen(receive);
  keepFresh((isNewSocket) => {
    if (isNewSocket) tries.clear();
    checkAll();
  }, FOR_EVER);
  observeInbox(() => {
    for (const { kind, match, rated, tournament, time_control, result } of inboxItems()) {
      const isOn = (kind === 'started' || kind === 'your_turn') && !result;
      if (isOn && (rated || tournament) && !followed.has(match) && !isListed(match)) {
        list(match, time_control !== null);
      } else if (kind === 'ended') amend(match, null);
    }
  });
  addEventListener('storage', ({ key }) => key === storageKey('unaided') && changed());
  addEventListener('pagehide', () => followed.forEach(close));
}
