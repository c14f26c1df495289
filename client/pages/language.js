// The switch between languages.

import { language, loadCatalogue, t } from '../locales/catalogue.js';
import { closeDialog, openDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { keepTypedText } from '../ui/forms.js';
import { icon } from '../ui/icons.js';
import { current, revisit } from '../ui/router.js';
import { remembered } from '../ui/storage.js';

/** @type {string | null} */
let awaited = null;

/** @param {string} chosen */
async function choose(chosen) {
  remembered.set('language', chosen);
  awaited = chosen;
  await loadCatalogue(chosen);
  if (awaited !== chosen) return;
  awaited = null;
  keepTypedText();
  closeDialog();
  // Other pages choose some of their words on arrival.
  if (!current.page?.holdsWork) revisit();
}

function choices() {
  /** Each language's name for itself, as the server lists them. @type {Record<string, string>} */
  const names = JSON.parse(document.documentElement.dataset.languages ?? '{}');
  return h(
    'div.languages',
    null,
    Object.entries(names).map(([lang, name]) =>
      h(
        'button.button',
        {
          type: 'button',
          class: { primary: lang === language() },
          'aria-pressed': lang === language(),
          onclick: () => choose(lang),
        },
        lang === awaited && h('span.spinner'),
        h('bdi', { lang }, name),
      ),
    ),
  );
}

export function languageButton() {
  return h(
    'button.button.quiet.square',
    {
      type: 'button',
      'aria-label': t('shell.language'),
      'aria-haspopup': 'dialog',
      onclick: () => openDialog(t('shell.language'), choices),
    },
    icon('globe'),
  );
}
