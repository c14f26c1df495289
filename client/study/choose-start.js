/** @import { Deal, Game } from '../protocol.js' */
/** @import { KindName } from '../games/rules.js' */
import { KIND_NAMES, KINDS } from '../games/rules.js';
import { api } from '../net/api.js';
import { navigate } from '../router.js';
import { notifyFailure } from '../ui/announce.js';
import { closeDialog, openDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { createForm, segmented } from '../ui/forms.js';
import { button } from '../ui/parts.js';
import { chosenGame, numberField } from '../views/custom-match.js';
import { pathOf } from './line.js';

/** @param {KindName} kind */
export async function deal(kind) {
  return /** @type {Deal} */ (await api(`deal/${kind}`)).game;
}

/**
 * @param {KindName} chosen
 * @param {(kind: KindName) => unknown} choose
 */
export function gameChoice(chosen, choose) {
  return segmented(
    'Game',
    KIND_NAMES.map((name) => [KINDS[name].name, name]),
    chosen,
    choose,
  );
}

/**
 * Asks for a game and its sizes, and goes to that start.
 * @param {string} base The page to go to.
 * @param {KindName} initial
 */
export function chooseStart(base, initial) {
  let kind = initial;
  /** @param {Game} game */
  const go = (game) => {
    closeDialog();
    navigate(pathOf(base, { game, moves: [] }));
  };
  const form = createForm((read) => go(chosenGame(kind, read)));
  openDialog('Choose a start', () => [
    form('Set up the board', [
      gameChoice(kind, (chosen) => {
        kind = chosen;
      }),
      h(
        'div.fields',
        null,
        KINDS[kind].sizes.map(({ label, initial }) => numberField(label, initial)),
      ),
    ]),
    button('Deal me one', () => deal(kind).then(go, notifyFailure), { icon: 'rematch' }),
  ]);
}
