/** @import { Child } from './dom.js' */
import { t } from '../locales/catalogue.js';
import { h, redraw } from './dom.js';
import { icon } from './icons.js';

/** @type {{ title: string, draw: () => Child, isWanted: () => boolean, wasShown?: true } | null} */
let open = null;

/**
 * Shows a modal dialog until it is dismissed or the page changes.
 * @param {string} title
 * @param {() => Child} draw
 * @param {() => boolean} [isWanted] Closes it once its subject has gone.
 * @returns {() => boolean} Whether it is still open.
 */
export function openDialog(title, draw, isWanted = () => true) {
  const opened = { title, draw, isWanted };
  open = opened;
  redraw();
  return () => open === opened;
}

export function closeDialog() {
  open = null;
  redraw();
}

/**
 * A new page closes the dialog, but a link to the present one brings none.
 * @param {MouseEvent} event
 */
export function closeOnLink({ target }) {
  if (target instanceof Element && target.closest('a')) closeDialog();
}

export function dialog() {
  if (!open?.isWanted()) open = null;
  return h(
    'dialog',
    {
      'aria-label': open?.title,
      // The event comes late, when another dialog may already have opened.
      onclose: (/** @type {{ target: HTMLDialogElement }} */ { target }) =>
        target.open || closeDialog(),
      /** @param {HTMLDialogElement} element */
      drawn(element) {
        // Escape closes it before the event says so, and a drawing in between must not bring it back.
        if (open && !open.wasShown && !element.open) element.showModal();
        if (open) open.wasShown = true;
        if (!open && element.open) element.close();
      },
    },
    open && [
      h(
        'div.section-head',
        null,
        h('h2', null, open.title),
        h(
          'button.button.quiet.square',
          { type: 'button', 'aria-label': t('ui.close'), onclick: closeDialog },
          icon('close'),
        ),
      ),
      open.draw(),
    ],
  );
}
