// The box for a tournament's six-digit code, and the way back to those that the player is in.

import { t } from '../locales/catalogue.js';
import { isolated } from '../locales/format.js';
import { enteredTournaments, findTournament } from '../state/tournaments.js';
import { h } from '../ui/dom.js';
import { createForm, field } from '../ui/forms.js';
import { link } from '../ui/parts.js';
import { navigate } from '../ui/router.js';
import { titleOf } from './tournament.js';

/** @param {AbortSignal} signal */
export function createCodeBox(signal) {
  // The code is looked up before leaving, so that a slip can be mended where it was typed.
  const form = createForm(async (read) => {
    const code = read('code')
      .normalize('NFKC')
      .replace(/[\s\p{Pd}]/gu, '');
    if (!/^\d{6}$/.test(code)) throw new Error(t('code.six_digits'));
    const tournament = await findTournament(code);
    if (!signal.aborted) navigate(`/tournament/${tournament}`);
  });
  const input = { name: 'code', inputmode: 'numeric', autocomplete: 'off', enterkeyhint: 'go' };
  return () =>
    h(
      'div.code-box',
      null,
      form(t('code.join'), field(t('code.label'), { ...input, placeholder: t('code.digits') }), ''),
      enteredTournaments().map((view) =>
        link(
          t('code.back_to', { title: isolated(titleOf(view)) }),
          `/tournament/${view.tournament}`,
          { look: 'primary' },
        ),
      ),
    );
}
