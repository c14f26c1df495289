/** @import { Deal, Kind } from '../protocol.js' */
/** @import { Line } from '../games/interface.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Page } from '../ui/router.js' */
import { openingQuery, pathOf } from '../games/line.js';
import { t } from '../locales/catalogue.js';
import { api } from '../net/api.js';
import { chosenDifficulty } from '../state/difficulty.js';
import { fetched } from '../state/loading.js';
import { notifyFailure } from '../ui/announce.js';
import { closeDialog, openDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { createForm } from '../ui/forms.js';
import { button, loading } from '../ui/parts.js';
import { navigate } from '../ui/router.js';
import { oneAtATime } from '../ui/taps.js';
import { deadEnd } from './dead-end.js';
import { difficultyField } from './difficulty.js';
import { chosenGame, gameChoice, sizeFields } from './game-fields.js';

/**
 * A start of the remembered difficulty. It may be in mid-game, so either seat may be to move.
 * @param {Kind} kind
 * @returns {Promise<Line>}
 */
export async function deal(kind) {
  /** @type {Deal} */
  const { game, moves = [] } = await api(`deal/${kind}?difficulty=${chosenDifficulty()}`);
  return { game, moves };
}

/**
 * A page that begins by dealing a start.
 * @param {Page} page
 * @param {Kind} kind
 * @param {(line: Line) => () => Child} view
 */
export function dealt({ signal }, kind, view) {
  const ready = fetched(async () => {
    const line = await deal(kind);
    return signal.aborted ? loading : view(line);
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
 * @param {Record<string, string>} [query] More of that page's address.
 */
export function chooseStart(base, initial, query) {
  let kind = initial;
  /** @param {Line} line */
  const go = (line) => {
    closeDialog();
    navigate(pathOf(base, line, { ...openingQuery(line.moves.length), ...query }));
  };
  const form = createForm((read) => go({ game: chosenGame(kind, read), moves: [] }));
  const dealOne = oneAtATime(() => deal(kind).then((line) => isOpen() && go(line), notifyFailure));
  /** @type {() => boolean} */
  const isOpen = openDialog(t('start.title'), () => [
    form(t('start.submit'), [
      gameChoice(kind, (chosen) => {
        kind = chosen;
      }),
      sizeFields(kind),
    ]),
    h(
      'form.form.or-deal',
      null,
      difficultyField(),
      button(t('start.deal'), dealOne, { icon: 'rematch' }),
    ),
  ]);
}
