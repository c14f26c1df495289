// On a phone a lesson's words scroll behind its board, and what is in view can look complete.

import { t } from '../../locales/catalogue.js';
import { redraw } from '../../ui/dom.js';
import { button } from '../../ui/parts.js';

/** What stays in view from one press to the next, so that the reader keeps their place. */
const OVERLAP_PX = 56;
const MARGIN_PX = 8;
/** A verdict can leave too little room to read in. */
const LEAST_ROOM_PX = 150;

/** How far the words reach behind the board, and how much room there is above it. */
function measure() {
  const words = document.querySelector('.lesson')?.getBoundingClientRect();
  const bench = document.querySelector('.bench')?.getBoundingClientRect();
  // Beside the words, the bench has no box.
  if (!words || !bench?.height) return { hidden: 0, room: 0 };
  return { hidden: words.bottom - bench.top, room: bench.top };
}

/** Scrolls the header away, if the title and all the words then fit above the board. */
function showAll() {
  const { hidden } = measure();
  const title = document.querySelector('.lesson h1')?.getBoundingClientRect();
  if (title && hidden > 0 && hidden + MARGIN_PX <= title.top) scrollBy(0, hidden + MARGIN_PX);
}

function readOn() {
  const { hidden, room } = measure();
  scrollBy(0, Math.min(hidden + MARGIN_PX, room - OVERLAP_PX));
}

/**
 * Makes the button that brings more of the words out, while any are hidden.
 * @param {AbortSignal} signal
 */
export function createReadOn(signal) {
  let [isNeeded, isNew] = [false, true];
  function look() {
    if (isNew) showAll();
    isNew = false;
    const [was, { hidden, room }] = [isNeeded, measure()];
    isNeeded = hidden > 0 && room >= LEAST_ROOM_PX;
    if (isNeeded !== was) redraw();
  }
  for (const event of ['scroll', 'resize']) addEventListener(event, look, { signal });
  return () => {
    requestAnimationFrame(look);
    return isNeeded && button(t('lesson.read_on'), readOn, { class: 'read-on', icon: 'forward' });
  };
}
