// The parts of a form that choose a game and its sizes.

/** @import { Kind } from '../protocol.js' */
/** @import { Read } from '../ui/forms.js' */
import { GAMES, KINDS } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { h } from '../ui/dom.js';
import { numberField, readWhole, segmented } from '../ui/forms.js';

/**
 * @param {Kind} chosen
 * @param {(kind: Kind) => unknown} choose
 */
export function gameChoice(chosen, choose) {
  return segmented(
    t('start.game'),
    KINDS.map((name) => [GAMES[name].name(), name]),
    chosen,
    choose,
  );
}

/**
 * @param {Kind} kind
 * @param {number[]} [last]
 */
export function sizeFields(kind, last = []) {
  const fields = GAMES[kind].sizes.map(({ label, initial }, index) =>
    numberField(label(), last[index] ?? initial),
  );
  return h('div.fields', { key: 'sizes' }, fields);
}

/**
 * @param {Kind} kind
 * @param {Read} read
 */
export function chosenGame(kind, read) {
  const game = GAMES[kind].fromSizes(
    GAMES[kind].sizes.map(({ label }) => readWhole(read, label())),
  );
  if (typeof game === 'string') throw new Error(game);
  return game;
}
