// The layout that study pages share with a match: a felt, with words above and beside it.

/** @import { KindName } from '../games/rules.js' */
/** @import { Page, View } from '../router.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { IconName } from '../ui/icons.js' */
/** @import { Line } from './line.js' */
import { KINDS, rulesOf } from '../games/rules.js';
import { createShare } from '../match/invitation.js';
import { openDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { icon } from '../ui/icons.js';
import { button, deadEnd } from '../ui/parts.js';
import { plural } from '../ui/words.js';
import { readKind, readLine } from './line.js';

/**
 * @param {KindName} kind
 * @param {{ head: Child, felt: Child, side: Child, isMyTurn?: boolean }} parts
 */
export function desk(kind, { head, felt, side, isMyTurn }) {
  return h(
    'div.match.desk',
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
export function deskTitle(title, subtitle) {
  return h('div.match-title', null, h('h1', null, title), h('p', null, subtitle));
}

/**
 * Such as "Euclid · 25 and 7, after 2 moves".
 * @param {Line} line
 */
export function lineName({ game, moves }) {
  const after = moves.length > 0 ? `, after ${plural(moves.length, 'move')}` : '';
  return `${KINDS[game.kind].name} · ${rulesOf(game).size}${after}`;
}

/**
 * A card of a study page.
 * @param {string} label
 * @param {...Child} content
 */
export function panel(label, ...content) {
  return h('section.card.panel', { key: label, 'aria-label': label }, content);
}

/**
 * A link that looks like a button.
 * @param {string} label
 * @param {string} path
 * @param {{ look?: 'primary' | 'quiet', icon?: IconName, title?: string }} [options] `title`
 *   is a fuller name for a short label.
 */
export function link(label, path, { look, icon: name, title } = {}) {
  return h(
    'a.button',
    { key: label, class: look, href: `#${path}`, title, 'aria-label': title },
    name && icon(name),
    label,
  );
}

/**
 * @param {string} label What the link is.
 * @param {string} path
 */
export function shareButton(label, path) {
  const share = () => {
    const draw = createShare(label);
    openDialog(label, () => draw(path));
  };
  return button('Share', share, { look: 'quiet', icon: 'link' });
}

/**
 * @param {Page} page
 * @param {string} problem
 */
export function brokenLink(page, problem) {
  page.title = 'Broken link';
  return () => deadEnd('This link is broken', problem);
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
 * @param {(page: Page, kind: KindName) => () => Child} view
 * @returns {View}
 */
export function kindPage(view) {
  return (page) => {
    const kind = readKind(page);
    return kind ? view(page, kind) : brokenLink(page, 'It names no game that is played here.');
  };
}

/**
 * A game's card on a page that offers both.
 * @param {KindName} kind
 * @param {{ eyebrow: string, motto: string, figure: Child }} lid
 * @param {...Child} body
 */
export function studyBox(kind, { eyebrow, motto, figure }, ...body) {
  const { name } = KINDS[kind];
  const words = [h('p.eyebrow', null, eyebrow), h('h2', null, name), h('p.motto', null, motto)];
  return h(
    'section.box',
    { 'aria-label': name },
    h('div.felt.lid', { class: kind }, h('div', null, words), figure),
    h('div.box-body', null, body),
  );
}
