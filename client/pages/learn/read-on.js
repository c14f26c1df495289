// On a phone a lesson's words scroll behind its board, and what is in view can look complete.

import { t } from '../../locales/catalogue.js';
import { redraw } from '../../ui/dom.js';
import { button } from '../../ui/parts.js';

/** What stays in view from one press to the next, so that the reader keeps their place. */
const OVERLAP_PX = 56;
const MARGIN_PX = 8;

/** How far the words reach behind the board, and how much room there is above it. */
function measure() {
  const words = document.querySelector('.lesson')?.getBoundingClientRect();
  const bench = document.querySelector('.bench')?.getBoundingClientRect();
  // Beside the words, the bench has no box.
  if (!words || !bench?.height) return { hidden: 0, room: 0 };
  return { hidden: words.bottom - bench.top, room: bench.top };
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
  let isNeeded = false;
  function look() {
    const was = isNeeded;
    isNeeded = measure().hidden > 0;
    if (isNeeded !== was) redraw();
  }
  for (const event of ['scroll', 'resize']) addEventListener(event, look, { signal });
  return () => {
    requestAnimationFrame(look);
    return isNeeded && button(t('lesson.read_on'), readOn, { class: 'read-on', icon: 'forward' });
  };
}
