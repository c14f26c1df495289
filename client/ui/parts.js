// Small pieces that many views share.

/** @import { Child, Props } from './dom.js' */
/** @import { IconName } from './icons.js' */
import { inTurn, t } from '../locales/catalogue.js';
import { announce, messageOf } from './announce.js';
import { h, redraw } from './dom.js';
import { icon } from './icons.js';

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {{ look?: 'primary' | 'quiet' | 'danger', icon?: IconName } & Props} [options]
 */
export function button(label, onclick, { look, icon: name, ...props } = {}) {
  return h(
    'button.button',
    { type: 'button', class: look, onclick, ...props },
    name && icon(name),
    label,
  );
}

/**
 * A button that shows only an icon.
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} act
 * @param {boolean} [isDisabled] It keeps its place and its focus, and does nothing.
 */
export function iconButton(name, label, act, isDisabled = false) {
  return h(
    'button.button.quiet.square',
    {
      type: 'button',
      'aria-label': label,
      'aria-disabled': isDisabled,
      onclick: !isDisabled && act,
    },
    icon(name),
  );
}

/**
 * A titled part of a page.
 * @param {string} title
 * @param {Child} aside Goes at the end of the title's line.
 * @param {...Child} content
 */
export function section(title, aside, ...content) {
  return h(
    'section.section',
    { key: title, 'aria-label': title },
    h('div.section-head', null, h('h2', null, title), aside),
    content,
  );
}

/**
 * A page's title and the line under it.
 * @param {Child} title
 * @param {Child} lead
 * @param {...Child} actions
 */
export function pageHead(title, lead, ...actions) {
  return h(
    'div.page-head',
    null,
    h('div', null, h('h1', null, title), h('p.lead', null, lead)),
    h('div.row', null, actions),
  );
}

/**
 * A sentence with the words between its asterisks stressed.
 * @param {string} sentence Never with a player's text in it.
 */
export function stressed(sentence, tag = 'strong') {
  return sentence.split('*').map((words, index) => (index % 2 ? h(tag, null, words) : words));
}

/** @param {...Child} content */
export function empty(...content) {
  return h('p.empty', null, content);
}

export function loading() {
  return h('p.loading', null, h('span.spinner'), t('ui.loading'));
}

/**
 * Starts loading something. The result draws it with `draw` once it is there.
 * @template T
 * @param {Promise<T>} promise
 * @returns {(draw: (value: T) => Child, failed?: (message: string) => Child) => Child}
 */
export function awaited(promise) {
  /** @type {{ value: T } | { error: unknown } | null} */
  let outcome = null;
  promise
    .then((value) => ({ value }))
    .catch((error) => ({ error }))
    .then((settled) => {
      outcome = settled;
      redraw();
    });
  return (draw, failed = empty) => {
    if (!outcome) return loading();
    return 'value' in outcome ? draw(outcome.value) : failed(messageOf(outcome.error));
  };
}

/**
 * Like `awaited`, for what is itself a view.
 * @param {Promise<() => Child>} promise
 * @param {(message: string) => Child} [failed]
 */
export function awaitedView(promise, failed) {
  const ready = awaited(promise);
  return () => ready((view) => view(), failed);
}

/**
 * Makes the properties of a read-only field, and a button that copies its text.
 * @param {string} done Announced once it is copied.
 * @param {string} selected Announced if it could only be selected.
 */
export function createCopier(done, selected) {
  /** @type {string | null} */
  let copied = null;
  /** @type {HTMLInputElement | HTMLTextAreaElement | null} */
  let field = null;

  /** @param {string} text */
  async function copy(text) {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // Plain-http addresses have no clipboard API.
      field?.select();
      if (!document.execCommand('copy')) return announce(selected);
    }
    copied = text;
    announce(done);
    setTimeout(() => {
      copied = null;
      redraw();
    }, 2500);
  }

  return {
    field: {
      readonly: true,
      onfocus: () => field?.select(),
      drawn(/** @type {HTMLInputElement} */ element) {
        field = element;
      },
    },
    button: (/** @type {string} */ text) =>
      button(copied === text ? t('ui.copied') : t('ui.copy'), () => copy(text), {
        look: 'primary',
        icon: copied === text ? 'check' : 'copy',
      }),
  };
}

/**
 * Makes a field that shows an address, with a button that copies it.
 * @param {string} label
 */
export function createCopyField(label) {
  const copier = createCopier(t('ui.link_copied'), t('ui.link_selected'));
  return (/** @type {string} */ text) =>
    h(
      'div.copy-field',
      null,
      h('input', { ...copier.field, value: text, 'aria-label': label }),
      copier.button(text),
    );
}

/**
 * A labelled card.
 * @param {string} label
 * @param {...Child} content
 */
export function card(label, ...content) {
  return h('section.card.panel', { key: label, 'aria-label': label }, content);
}

/**
 * A link that looks like a button.
 * @param {string} label
 * @param {string} path
 * @param {{ look?: 'primary' | 'quiet', icon?: IconName, title?: string }} [options] `title`
 *   is a fuller name for a short label.
 */
export function link(label, path, { look, icon: name, title } = {}) {
  return h(
    'a.button',
    { key: label, class: look, href: `#${path}`, title, 'aria-label': title },
    name && icon(name),
    label,
  );
}

const CHEERING_BEADS = 24;

/** A ring of beads that bursts from the board for the winner. */
export function cheer() {
  const beads = Array.from({ length: CHEERING_BEADS }, (_, index) =>
    h('i', { style: { '--angle': `${index / CHEERING_BEADS}turn` } }),
  );
  return h('div.cheer', null, beads);
}

/** @param {string | null} [problem] Of a request that is being tried again. */
export function retrying(problem) {
  return problem && h('p.problem', { role: 'alert' }, inTurn(problem, t('ui.asking_again')));
}
