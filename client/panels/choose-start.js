/** @import { Deal, Game, Kind } from '../protocol.js' */
/** @import { Line } from '../games/interface.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Page } from '../ui/router.js' */
import { pathOf } from '../games/line.js';
import { t } from '../locales/catalogue.js';
import { api } from '../net/api.js';
import { fetched } from '../state/loading.js';
import { notifyFailure } from '../ui/announce.js';
import { closeDialog, openDialog } from '../ui/dialog.js';
import { createForm } from '../ui/forms.js';
import { button, loading } from '../ui/parts.js';
import { navigate } from '../ui/router.js';
import { oneAtATime } from '../ui/taps.js';
import { deadEnd } from './dead-end.js';
import { chosenGame, gameChoice, sizeFields } from './game-fields.js';

/** @param {Kind} kind */
export async function deal(kind) {
  return /** @type {Deal} */ (await api(`deal/${kind}`)).game;
}

/**
 * A page that begins by dealing a start.
 * @param {Page} page
 * @param {Kind} kind
 * @param {(line: Line) => () => Child} view
 */
export function dealt({ signal }, kind, view) {
  const ready = fetched(async () => {
    const game = await deal(kind);
    return signal.aborted ? loading : view({ game, moves: [] });
  }, signal);
  return () =>
    ready(
      (draw) => draw(),
      (problem) => deadEnd(t('setup.not_dealt'), problem),
    );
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
  const dealOne = oneAtATime(() => deal(kind).then((game) => isOpen() && go(game), notifyFailure));
  /** @type {() => boolean} */
  const isOpen = openDialog(t('start.title'), () => [
    form(t('start.submit'), [
      gameChoice(kind, (chosen) => {
        kind = chosen;
      }),
      sizeFields(kind),
    ]),
    button(t('start.deal'), dealOne, { icon: 'rematch' }),
  ]);
}
