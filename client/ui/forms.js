/** @import { Child, Props } from './dom.js' */
import { t } from '../locales/catalogue.js';
import { parseDecimal, parseWhole } from '../locales/format.js';
import { messageOf } from './announce.js';
import { h } from './dom.js';

const TYPED_FIELDS =
  'main :is(input, textarea):not([type=radio], [type=checkbox], [type=file], [readonly])';

/** @typedef {(name: string) => string} Read Gives a field's text. */

/**
 * Makes a form that is sent once at a time and shows why it was refused.
 * @param {(read: Read, form: HTMLFormElement) => unknown} submit May throw.
 * @returns {(action: string, fields: Child, look?: string) => Child}
 */
export function createForm(submit) {
  let isBusy = false;
  /** @type {string | null} */
  let problem = null;

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (isBusy) return;
    const form = /** @type {HTMLFormElement} */ (event.currentTarget);
    const data = new FormData(form);
    isBusy = true;
    problem = null;
    try {
      await submit((name) => String(data.get(name) ?? ''), form);
    } catch (error) {
      problem = messageOf(error);
    }
    isBusy = false;
  }

  return (action, fields, look = 'primary') =>
    h(
      'form.form',
      { key: action, onsubmit },
      fields,
      problem && h('p.problem', { role: 'alert' }, problem),
      h('button.button', { type: 'submit', class: look, 'aria-disabled': isBusy }, action),
    );
}

/**
 * @param {string} label
 * @param {Props} input
 */
export function field(label, input) {
  return h('label.field', { key: label }, label, h('input', { required: true, ...input }));
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} change
 */
export function checkbox(label, checked, change) {
  const onchange = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
    change(target.checked);
  return h(
    'label.checkbox',
    { key: label },
    h('input', { type: 'checkbox', checked, onchange }),
    label,
  );
}

/**
 * One choice among a few, as joined buttons.
 * @template T
 * @param {string} legend
 * @param {[label: string, value: T][]} options
 * @param {T} chosen
 * @param {(value: T) => unknown} choose
 */
export function segmented(legend, options, chosen, choose) {
  return h(
    'fieldset.segmented',
    { key: legend },
    h('legend', null, legend),
    h(
      'div',
      null,
      options.map(([label, value]) =>
        h(
          'label',
          { class: { checked: value === chosen } },
          h('input', {
            type: 'radio',
            name: legend,
            checked: value === chosen,
            onchange: () => choose(value),
          }),
          label,
        ),
      ),
    ),
  );
}

/**
 * @param {string} label
 * @param {number} value
 * @param {'numeric' | 'decimal'} [inputmode]
 */
export function numberField(label, value, inputmode = 'numeric') {
  return field(label, { name: label, value, inputmode, autocomplete: 'off' });
}

/**
 * The value of a `numberField`. Throws if it has none.
 * @param {Read} read
 * @param {string} label
 */
export function readWhole(read, label) {
  const value = parseWhole(read(label));
  if (value === null) throw new Error(t('ui.needs_whole_number', { label }));
  return value;
}

/**
 * Like `readWhole`, for a field that may hold a fraction.
 * @param {Read} read
 * @param {string} label
 */
export function readDecimal(read, label) {
  const value = parseDecimal(read(label));
  if (value === null) throw new Error(t('ui.needs_number', { label }));
  return value;
}

/**
 * Has the page's fields keep what is typed in them, though they are about to be made anew, perhaps
 * more than once. It ends when the reader does anything.
 */
export function keepTypedText() {
  /** @returns {HTMLInputElement[]} */
  const fields = () => Array.from(document.querySelectorAll(TYPED_FIELDS));
  const texts = fields().map(({ value }) => value);
  const filled = new WeakSet(fields());
  const watcher = new MutationObserver(() => {
    const now = fields();
    for (const [index, field] of now.length === texts.length ? now.entries() : []) {
      if (filled.has(field) || field.value === texts[index]) continue;
      filled.add(field);
      field.value = texts[index] ?? '';
      field.dispatchEvent(new Event('input', { bubbles: true }));
    }
  });
  watcher.observe(document.body, { childList: true, subtree: true });
  for (const use of ['pointerdown', 'keydown', 'beforeinput', 'popstate']) {
    addEventListener(use, () => watcher.disconnect(), { capture: true, once: true });
  }
}
