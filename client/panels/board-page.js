// The layout that other pages with a board share with a match: a felt, with words above and beside it.

/** @import { Kind } from '../protocol.js' */
/** @import { Line } from '../games/interface.js' */
/** @import { Child } from '../ui/dom.js' */
import { GAMES, rulesOf } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { facts } from '../locales/format.js';
import { h } from '../ui/dom.js';

/**
 * A page with a `prompt`, even an empty one, keeps it and the felt in view on a phone, with the
 * `cue` just above them.
 * @param {Kind} kind
 * @param {{ head: Child, prompt?: Child, cue?: Child, felt: Child, side: Child,
 *   isMyTurn?: boolean }} parts
 */
export function boardPage(kind, { head, prompt, cue, felt, side, isMyTurn }) {
  const table = h('div.felt.table', { class: { [kind]: true, 'my-turn': isMyTurn } }, felt);
  return h(
    'div.match.board-page',
    { 'data-shows': 'table', class: { benched: prompt !== undefined } },
    h('div.match-head', null, head),
    prompt === undefined
      ? table
      : h('div.bench', null, cue, h('div.prompt', { 'data-shows': 'prompt' }, prompt), table),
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
