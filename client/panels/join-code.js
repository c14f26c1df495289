// The box for a tournament's, a class's or a pupil's code, and the way back to the player's
// tournaments.

import { t } from '../locales/catalogue.js';
import { isolated } from '../locales/format.js';
import { request } from '../net/socket.js';
import { comeBack, readCode } from '../state/pupils.js';
import { enteredTournaments, findTournament } from '../state/tournaments.js';
import { h } from '../ui/dom.js';
import { createForm, field } from '../ui/forms.js';
import { link } from '../ui/parts.js';
import { navigate } from '../ui/router.js';
import { titleOf } from './tournament.js';

/**
 * The page that a code leads to. A class's and a pupil's begin with a letter.
 * @param {string} code
 * @returns {Promise<string>}
 */
async function pathFor(code) {
  if (/^\d{6}$/.test(code)) return `/tournament/${await findTournament(code)}`;
  if (/^[A-Z\d]{8}$/.test(code)) {
    return new Promise((goTo, fail) => {
      // The door takes over if there is anything to ask.
      const leaveToDoor = () => new Promise(() => goTo(`/join/${code}`));
      comeBack(code, leaveToDoor).then((joined) => goTo(`/class/${joined.class}`), fail);
    });
  }
  if (!/^[A-Z\d]{6}$/.test(code)) throw new Error(t('code.bad_length'));
  await request({ type: 'class', class: code });
  return `/join/${code}`;
}

/** @param {AbortSignal} signal */
export function createCodeBox(signal) {
  // The code is looked up before leaving, so that a slip can be mended where it was typed.
  const form = createForm(async (read) => {
    const path = await pathFor(readCode(read('code')));
    if (!signal.aborted) navigate(path);
  });
  const input = {
    name: 'code',
    autocomplete: 'off',
    autocapitalize: 'characters',
    spellcheck: 'false',
    enterkeyhint: 'go',
  };
  return (withWaysBack = true) =>
    h(
      'div.code-box',
      null,
      form(t('code.join'), field(t('code.any'), input), ''),
      withWaysBack && tournamentLinks(),
    );
}

export function tournamentLinks() {
  return enteredTournaments().map((view) =>
    link(t('code.back_to', { title: isolated(titleOf(view)) }), `/tournament/${view.tournament}`, {
      look: 'primary',
    }),
  );
}
