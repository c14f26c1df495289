// A game laid out like its box, with a picture on the lid.

/** @import { Kind } from '../protocol.js' */
/** @import { Child } from '../ui/dom.js' */
import { GAMES } from '../games/index.js';
import { endOf } from '../games/line.js';
import { h } from '../ui/dom.js';
import { picture } from './board.js';

/**
 * A game's example move, on its real board.
 * @param {Kind} kind
 */
export function rulesPicture(kind) {
  const { game, moves, preview, caption } = GAMES[kind].example;
  const { position } = endOf({ game, moves });
  return h(
    'figure.example',
    { class: kind },
    picture({ game, position, preview, turn: moves.length % 2 }),
    h('figcaption', null, caption()),
  );
}

/**
 * A game's card on a page that offers them all.
 * @param {Kind} kind
 * @param {{ eyebrow: string, motto: string, figure: Child }} lid
 * @param {...Child} body
 */
export function gameBox(kind, { eyebrow, motto, figure }, ...body) {
  const name = GAMES[kind].name();
  const words = [h('p.eyebrow', null, eyebrow), h('h2', null, name), h('p.motto', null, motto)];
  return h(
    'section.box',
    { 'aria-label': name },
    h('div.felt.lid', { class: kind }, h('div', null, words), figure),
    h('div.box-body', null, body),
  );
}
