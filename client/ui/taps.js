// A double tap means one tap. Its second half would undo a toggle, or land on whatever the first
// put under the finger.

const DOUBLE_TAP_MS = 350;
const DOUBLE_CLICK_MS = 500;
const SAME_PLACE_PX = 30;

/** Icon buttons that step, which are meant to be pressed in runs. */
const STEPPER = 'button.square:not([aria-pressed], [aria-expanded], [aria-haspopup])';
/** On a board or a chart, a finger only chooses. */
const CHOOSER = '[role=application]';

export function ignoreDoubleTaps() {
  /** The last click that counted. @type {{ at: number, x: number, y: number, stepper: Element | null } | null} */
  let first = null;
  let press = { isMouse: true, isSecond: false };

  // Judged at the press, since one press on a label makes two clicks.
  /** @param {PointerEvent} event */
  function onpointerdown({ pointerType, timeStamp, clientX, clientY, target }) {
    const isMouse = pointerType === 'mouse';
    const isSecond =
      first !== null &&
      timeStamp - first.at < (isMouse ? DOUBLE_CLICK_MS : DOUBLE_TAP_MS) &&
      Math.hypot(clientX - first.x, clientY - first.y) < SAME_PLACE_PX &&
      !first.stepper?.contains(/** @type {Node} */ (target));
    press = { isMouse, isSecond };
  }

  /** @param {MouseEvent} event */
  function onclick(event) {
    const { detail, timeStamp, clientX, clientY, target } = event;
    // A click with no count comes from the keyboard.
    if (detail === 0 || !(target instanceof Element)) return;
    if (!press.isMouse && target.closest(CHOOSER)) {
      first = null;
    } else if (press.isSecond && (!press.isMouse || detail > 1)) {
      event.preventDefault();
      event.stopPropagation();
    } else first = { at: timeStamp, x: clientX, y: clientY, stepper: target.closest(STEPPER) };
  }

  addEventListener('pointerdown', onpointerdown, { capture: true });
  addEventListener('click', onclick, { capture: true });
}

/**
 * Makes an action that does nothing while its last call is under way, as on a slow link.
 * @template {unknown[]} Values
 * @param {(...values: Values) => Promise<unknown>} act
 */
export function oneAtATime(act) {
  let isBusy = false;
  return async (/** @type {Values} */ ...values) => {
    if (isBusy) return;
    isBusy = true;
    try {
      await act(...values);
    } finally {
      isBusy = false;
    }
  };
}
