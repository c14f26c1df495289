// Pages about the game, or the line, that their address names.

/** @import { Kind } from '../protocol.js' */
/** @import { Line } from '../games/interface.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { Page, View } from '../ui/router.js' */
import { GAMES, KINDS, rulesOf } from '../games/index.js';
import { MOST_MOVES } from '../games/line.js';
import { t } from '../locales/catalogue.js';
import { parseWhole } from '../locales/format.js';
import { brokenLink } from '../panels/dead-end.js';

export const LARGEST_SEED = 2 ** 32 - 1;

/** @param {string} text */
export const isSeed = (text) => /^\d+$/.test(text) && Number(text) <= LARGEST_SEED;

/** @param {string | null | undefined} text */
export function readKind(text) {
  return KINDS.find((name) => name === text?.toLowerCase().replaceAll('-', '_'));
}

/**
 * The line in an address that `pathOf` wrote, or what is wrong with it.
 * @param {Pick<Page, 'params' | 'query'>} page
 * @returns {Line | string}
 */
export function readLine(page) {
  const kind = readKind(page.params.kind);
  if (!kind) return t('link.no_such_game');
  const sizes = page.params.sizes?.split('-') ?? [];
  if (sizes.length !== GAMES[kind].sizes.length || !sizes.every((size) => /^\d+$/.test(size))) {
    return t('link.bad_start');
  }
  const game = GAMES[kind].fromSizes(sizes.map(Number));
  if (typeof game === 'string') return game;
  const texts = page.query.get('moves')?.split('.').filter(Boolean) ?? [];
  if (texts.length > MOST_MOVES) return t('link.too_long');
  const rules = rulesOf(game);
  const moves = texts.map((text) => rules.toMove(parseWhole(text) ?? -1));
  let position = rules.start;
  for (const [ply, move] of moves.entries()) {
    if (!rules.isLegal(position, move)) return t('link.bad_move', { ply: ply + 1 });
    position = rules.play(position, move, ply % 2);
  }
  return { game, moves };
}

/**
 * What `openingQuery` wrote.
 * @param {Page} page
 * @param {Line} line
 */
export function readOpening({ query }, { moves }) {
  return Math.min(parseWhole(query.get('opening') ?? '') ?? 0, moves.length);
}

/**
 * A page about the line in its address.
 * @param {(page: Page, line: Line) => () => Child} view
 * @returns {View}
 */
export function linePage(view) {
  return (page) => {
    const line = readLine(page);
    return typeof line === 'string' ? brokenLink(page, line) : view(page, line);
  };
}

/**
 * A page about the game in its address.
 * @param {(page: Page, kind: Kind) => () => Child} view
 * @returns {View}
 */
export function kindPage(view) {
  return (page) => {
    const kind = readKind(page.params.kind);
    return kind ? view(page, kind) : brokenLink(page, t('link.no_such_game'));
  };
}
