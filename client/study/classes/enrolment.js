// A class is a label on matches, and a position. Both travel in its links, so the server keeps no
// list of classes and a teacher needs no account.

/** @import { Level, MatchView, Seat } from '../../protocol.js' */
/** @import { Page, View } from '../../router.js' */
/** @import { Setup } from '../../state/starting.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { Line } from '../line.js' */
import { KIND_NAMES } from '../../games/rules.js';
import { navigate } from '../../router.js';
import { enter, randomKey, startMatch } from '../../state/starting.js';
import { notifyFailure } from '../../ui/announce.js';
import { brokenLink, linePage } from '../desk.js';
import { readLevel } from '../levels.js';
import { pathOf } from '../line.js';
import { keep, recall } from '../shelf.js';

/** @typedef {{ group: string, line: Line, seat: Seat, bot: Level }} Class */

const KEPT_CLASSES = 6;
const KEPT_MATCHES = 30;

/**
 * @param {'/class' | '/wall'} base The pupils' link, or the teacher's.
 * @param {Class} lesson
 */
export function classPath(base, { group, line, seat, bot }) {
  return pathOf(`${base}/${group}`, line, { seat: String(seat), bot });
}

/**
 * A page about the class in its address.
 * @param {(page: Page, lesson: Class) => () => Child} view
 * @returns {View}
 */
export function classPage(view) {
  return linePage((page, line) => {
    const { group = '' } = page.params;
    const bot = readLevel(page.query.get('bot'));
    const seat = /** @type {Seat[]} */ ([0, 1]).find(
      (each) => String(each) === page.query.get('seat'),
    );
    if (bot && seat !== undefined && /^\w{1,64}$/.test(group))
      return view(page, { group, line, seat, bot });
    return brokenLink(page, 'Part of it is missing. Ask for the whole link again.');
  });
}

/**
 * Starts a class, and goes to its wall.
 * @param {Line} line
 * @param {Seat} seat
 * @param {Level} bot
 */
export function openClass(line, seat, bot) {
  const path = classPath('/wall', { group: randomKey(), line, seat, bot });
  keep('walls', `${Date.now()}${path}`, KEPT_CLASSES);
  navigate(path);
}

/** The classes started in this browser, newest first. */
export function ownClasses() {
  return recall('walls').map((entry) => ({
    at: Number.parseInt(entry, 10),
    kind: KIND_NAMES.find((name) => entry.includes(`/${name}/`)),
    path: entry.replace(/^\d+/, ''),
  }));
}

/**
 * Goes to a match that is on a class's wall. The server does not say which class a match is in, so
 * that is remembered here.
 * @param {Setup & { group: string, key: string }} setup
 */
export async function attend(setup) {
  const id = await enter({ type: 'create', ...setup, private: true });
  keep('class-matches', `${id}/${setup.group}`, KEPT_MATCHES);
}

/** @param {string | null} match */
function groupOf(match) {
  return recall('class-matches')
    .map((entry) => entry.split('/'))
    .find(([id]) => id === match)?.[1];
}

/**
 * The server keeps a rematch in its class, so the page has to as well.
 * @param {MatchView} match
 */
export function noteRematch({ match, previous }) {
  const group = groupOf(previous);
  if (group) keep('class-matches', `${match}/${group}`, KEPT_MATCHES);
}

/**
 * Starts another try at a finished match. A pupil's stays on the teacher's wall.
 * @param {MatchView} match
 * @param {Setup} setup
 */
export function retry(match, setup) {
  const group = groupOf(match.match);
  if (!group) return startMatch({ ...setup, private: match.private });
  return attend({ ...setup, group, key: randomKey() }).catch(notifyFailure);
}
