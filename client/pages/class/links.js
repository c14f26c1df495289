// The class links that the first release made. Each holds a label for matches, and a position.
// They keep working, but nothing makes new ones.

/** @import { Level, Seat } from '../../protocol.js' */
/** @import { Line } from '../../games/interface.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { Page, View } from '../../ui/router.js' */
import { KINDS } from '../../games/index.js';
import { t } from '../../locales/catalogue.js';
import { brokenLink } from '../../panels/dead-end.js';
import { readLevel } from '../../panels/levels.js';
import { recall } from '../../ui/storage.js';
import { linePage } from '../address.js';

/** @typedef {{ group: string, line: Line, seat: Seat, bot: Level }} Class */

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

/** The classes started in this browser, newest first. */
export function ownClasses() {
  return recall('walls').map((entry) => ({
    at: Number.parseInt(entry, 10),
    kind: KINDS.find((name) => entry.includes(`/${name}/`)),
    path: entry.replace(/^\d+/, ''),
  }));
}
