// The switch between languages.

import { LANGUAGES, language, loadCatalogue, t } from '../locales/catalogue.js';
import { openDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { revisit } from '../ui/router.js';
import { remembered } from '../ui/storage.js';

/** @param {string} chosen */
async function choose(chosen) {
  remembered.set('language', chosen);
  await loadCatalogue(chosen);
  // A page may have chosen some of its words on arrival.
  revisit();
}

function choices() {
  return h(
    'div.languages',
    null,
    Object.entries(LANGUAGES).map(([lang, name]) =>
      h(
        'button.button',
        {
          type: 'button',
          class: { primary: lang === language() },
          'aria-pressed': lang === language(),
          onclick: () => choose(lang),
        },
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
