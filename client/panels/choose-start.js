/** @import { Deal, Game, Kind } from '../protocol.js' */
import { pathOf } from '../games/line.js';
import { t } from '../locales/catalogue.js';
import { api } from '../net/api.js';
import { notifyFailure } from '../ui/announce.js';
import { closeDialog, openDialog } from '../ui/dialog.js';
import { createForm } from '../ui/forms.js';
import { button } from '../ui/parts.js';
import { navigate } from '../ui/router.js';
import { chosenGame, gameChoice, sizeFields } from './game-fields.js';

/** @param {Kind} kind */
export async function deal(kind) {
  return /** @type {Deal} */ (await api(`deal/${kind}`)).game;
}

/**
 * Asks for a game and its sizes, and goes to that start.
 * @param {string} base The page to go to.
 * @param {Kind} initial
 */
export function chooseStart(base, initial) {
  let kind = initial;
  /** @param {Game} game */
  const go = (game) => {
    closeDialog();
    navigate(pathOf(base, { game, moves: [] }));
  };
  const form = createForm((read) => go(chosenGame(kind, read)));
  openDialog(t('start.title'), () => [
    form(t('start.submit'), [
      gameChoice(kind, (chosen) => {
        kind = chosen;
      }),
      sizeFields(kind),
    ]),
    button(t('start.deal'), () => deal(kind).then(go, notifyFailure), { icon: 'rematch' }),
  ]);
}
