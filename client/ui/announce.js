// Words for screen readers, and brief notices for everyone.

import { t } from '../locales/catalogue.js';
import { h, redraw } from './dom.js';

const KEPT_ANNOUNCEMENTS = 4;
const NOTICE_MS = 6000;

/** @type {{ id: number, text: string }[]} */
let announcements = [];
/** @type {{ id: number, text: string } | null} */
let notice = null;
let count = 0;

/**
 * Says `text` to a screen reader, after whatever it is saying.
 * @param {string} text
 */
export function announce(text) {
  announcements = [...announcements, { id: ++count, text }].slice(-KEPT_ANNOUNCEMENTS);
  redraw();
}

/**
 * Shows `text` at the foot of the window for a few seconds.
 * @param {string} text
 */
export function notify(text) {
  const id = ++count;
  notice = { id, text };
  redraw();
  setTimeout(() => {
    if (notice?.id === id) notice = null;
    redraw();
  }, NOTICE_MS);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error */
export function notifyFailure(error) {
  notify(messageOf(error));
}

/** Both live regions. They must be on the page before they change, or nothing is read out. */
export function liveRegions() {
  return [
    h(
      'div.visually-hidden',
      { role: 'log', 'aria-label': t('ui.announcements') },
      announcements.map(({ id, text }) => h('p', { key: id }, text)),
    ),
    h('div.notices', { role: 'alert' }, notice && h('p.notice', { key: notice.id }, notice.text)),
  ];
}
