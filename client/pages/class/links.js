// A class is a label on matches, and a position. Both travel in its links, so the server keeps no
// list of classes and a teacher needs no account.

/** @import { Level, Seat } from '../../protocol.js' */
/** @import { Line } from '../../games/interface.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { Page, View } from '../../ui/router.js' */
import { KINDS } from '../../games/index.js';
import { pathOf } from '../../games/line.js';
import { t } from '../../locales/catalogue.js';
import { brokenLink } from '../../panels/dead-end.js';
import { readLevel } from '../../panels/levels.js';
import { randomKey } from '../../state/starting.js';
import { navigate } from '../../ui/router.js';
import { recall, remember } from '../../ui/storage.js';
import { linePage } from '../address.js';

/** @typedef {{ group: string, line: Line, seat: Seat, bot: Level }} Class */

const KEPT_CLASSES = 6;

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
    return brokenLink(page, t('link.incomplete'));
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
  remember('walls', `${Date.now()}${path}`, KEPT_CLASSES);
  navigate(path);
}

/** The classes started in this browser, newest first. */
export function ownClasses() {
  return recall('walls').map((entry) => ({
    at: Number.parseInt(entry, 10),
    kind: KINDS.find((name) => entry.includes(`/${name}/`)),
    path: entry.replace(/^\d+/, ''),
  }));
}
