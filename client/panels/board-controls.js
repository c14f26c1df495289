/** @import { Layout } from '../games/interface.js' */
import { t } from '../locales/catalogue.js';
import { parseWhole } from '../locales/format.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';

const COMPOSING = 229;

/**
 * @typedef {object} Choosing
 * @property {boolean} enabled
 * @property {number | null} choice
 * @property {string | null} typed The number field's text, while it is being edited.
 * @property {(choice: number | null) => void} select
 * @property {(text: string, choice: number | null) => void} type
 * @property {(event?: MouseEvent) => unknown} confirm
 */

/**
 * The buttons under a board. They are never really disabled, which would drop the focus each turn.
 * @param {Layout} layout
 * @param {Choosing} choosing
 */
export function controls(layout, choosing) {
  const { enabled, choice, select, confirm } = choosing;
  /**
   * @param {1 | -1} direction
   * @param {string} label
   */
  const stepper = (direction, label) => {
    const fallback = direction === 1 ? layout.first : layout.last;
    const step = () => select(choice === null ? fallback : layout.step(choice, direction));
    return h(
      'button.button.square',
      { type: 'button', 'aria-label': label, 'aria-disabled': !enabled, onclick: enabled && step },
      icon(direction === 1 ? 'plus' : 'minus'),
    );
  };
  return h(
    'div.controls',
    null,
    h(
      'div.control-row',
      null,
      stepper(-1, layout.stepLabels[0]),
      h(
        'button.button.confirm',
        { type: 'button', 'aria-disabled': choice === null, onclick: confirm },
        layout.confirmLabel(choice),
      ),
      stepper(1, layout.stepLabels[1]),
    ),
    layout.field && numberField(layout, layout.field, choosing),
  );
}

/**
 * @param {Layout} layout
 * @param {NonNullable<Layout['field']>} field
 * @param {Choosing} choosing
 */
function numberField(layout, field, { enabled, choice, typed, select, type, confirm }) {
  const isInvalid = Boolean(typed) && choice === null;
  return h(
    'div.control-row.field-row',
    null,
    isInvalid && h('p.field-problem', { role: 'alert' }, field.problem),
    h(
      'label.number-field',
      null,
      field.label,
      h('input', {
        inputmode: 'numeric',
        autocomplete: 'off',
        readonly: !enabled,
        value: typed ?? String(choice ?? ''),
        'aria-invalid': isInvalid,
        /** @param {{ target: HTMLInputElement }} event */
        oninput({ target }) {
          const next = parseWhole(target.value);
          type(target.value, next !== null && layout.isLegal(next) ? next : null);
        },
        // Safari ends a composition before its Enter arrives, and tells only by the key's code.
        onkeydown: (/** @type {KeyboardEvent} */ { key, keyCode, repeat, isComposing }) =>
          key === 'Enter' && !repeat && !isComposing && keyCode !== COMPOSING && confirm(),
      }),
    ),
    field.most &&
      h(
        'button.button',
        {
          type: 'button',
          'aria-disabled': !enabled,
          onclick: enabled && (() => select(layout.last)),
        },
        t('board.most'),
      ),
  );
}
