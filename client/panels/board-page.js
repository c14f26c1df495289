// The layout that other pages with a board share with a match: a felt, with words above and beside it.

/** @import { Kind } from '../protocol.js' */
/** @import { Line } from '../games/interface.js' */
/** @import { Child } from '../ui/dom.js' */
import { GAMES, rulesOf } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { facts } from '../locales/format.js';
import { h } from '../ui/dom.js';

/**
 * @param {Kind} kind
 * @param {{ head: Child, felt: Child, side: Child, isMyTurn?: boolean }} parts
 */
export function boardPage(kind, { head, felt, side, isMyTurn }) {
  return h(
    'div.match.board-page',
    null,
    h('div.match-head', null, head),
    h('div.felt.table', { class: { [kind]: true, 'my-turn': isMyTurn } }, felt),
    h('div.match-side', null, side),
  );
}

/**
 * @param {string} title
 * @param {Child} subtitle
 */
export function boardTitle(title, subtitle) {
  return h('div.match-title', null, h('h1', null, title), h('p', null, subtitle));
}

/**
 * The game, its start and how many moves have been made.
 * @param {Line} line
 */
export function lineName({ game, moves }) {
  const start = rulesOf(game).describeStart();
  return facts(GAMES[game.kind].name(), t('board.line', { start, count: moves.length }));
}
