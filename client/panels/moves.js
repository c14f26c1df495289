// The list of moves, and stepping through it.

/** @import { Game } from '../protocol.js' */
/** @import { Step } from '../games/interface.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { IconName } from '../ui/icons.js' */
/** @import { Panel } from './table/index.js' */
import { rulesOf } from '../games/index.js';
import { inTurn, t } from '../locales/catalogue.js';
import { isSecret } from '../state/duels.js';
import { announce } from '../ui/announce.js';
import { h, redraw } from '../ui/dom.js';
import { token } from '../ui/icons.js';
import { iconButton } from '../ui/parts.js';

/** A longer match lists only this many moves, around the one shown, to keep redraws quick. */
const MOST_LISTED = 120;

/**
 * @typedef {object} MoveHistory
 * @property {Game} game
 * @property {Step[]} steps
 * @property {number} opening How many of the moves were nobody's choice.
 * @property {number} shown The number of moves on the board.
 * @property {(ply: number) => void} goTo
 * @property {(ply: number) => Child} [note] Goes beside the move that leads to `ply`.
 */

/**
 * Makes a move list. Left and Right step through it whenever nothing else wants those keys.
 * @param {AbortSignal} signal
 * @returns {(history: MoveHistory, footer?: Child) => Child}
 */
export function createMoveList(signal) {
  /** @type {MoveHistory | null} */
  let latest = null;
  let scrolledTo = '';

  /** @param {number} ply */
  function step(ply) {
    const target = latest?.steps[ply];
    if (!latest || !target || ply < latest.opening) return;
    latest.goTo(ply);
    const rules = rulesOf(latest.game);
    const { last, position } = target;
    const move = last
      ? rules.describeMove(last.before, last.move).numbered(ply)
      : t('moves.spoken_start');
    announce(inTurn(move, rules.describe(position)));
    redraw();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isTaken =
      event.defaultPrevented ||
      event.altKey ||
      event.metaKey ||
      (event.target instanceof Element &&
        event.target.closest('input, dialog, .controls, [role=application]'));
    if (latest && direction && !isTaken) step(latest.shown + direction);
  }
  addEventListener('keydown', onkeydown, { signal });

  /** @param {HTMLElement} list */
  function keepInView(list) {
    const place = `${latest?.shown}/${latest?.steps.length}`;
    if (place === scrolledTo) return;
    scrolledTo = place;
    const current = list.querySelector('[aria-current]');
    list.scrollTop = current instanceof HTMLElement ? current.offsetTop - list.clientHeight / 2 : 0;
  }

  return (history, footer) => {
    latest = history;
    const { game, steps, opening, shown, note } = history;
    const rules = rulesOf(game);
    const end = steps.length - 1;
    // Even, so that each seat keeps its column.
    const skipped =
      opening +
      2 *
        Math.ceil(Math.max(0, Math.min(end - MOST_LISTED, shown - MOST_LISTED / 2) - opening) / 2);
    /** @type {[IconName, string, number][]} */
    const jumps = [
      ['first', t('moves.start'), opening],
      ['back', t('moves.previous'), Math.max(opening, shown - 1)],
      ['forward', t('moves.next'), Math.min(end, shown + 1)],
      ['last', t('moves.latest'), end],
    ];
    return h(
      'section.card.moves',
      { 'aria-label': t('moves.title') },
      h(
        'div.card-head',
        null,
        h('h2', null, t('moves.title')),
        jumps.map(([name, label, ply]) => iconButton(name, label, () => step(ply), ply === shown)),
      ),
      opening > 0
        ? h('p.hint', null, t('moves.dealt', { count: opening }))
        : end === 0 && h('p.hint', null, t('moves.none')),
      h(
        'ol',
        { drawn: keepInView, class: game.kind },
        steps.map(
          ({ last }, ply) =>
            last &&
            ply > skipped &&
            ply <= skipped + MOST_LISTED &&
            h(
              'li',
              { key: ply },
              h(
                'button',
                {
                  type: 'button',
                  'aria-current': ply === shown ? 'step' : null,
                  // One stop for the whole list; the arrow keys do the rest.
                  tabindex: ply === Math.max(opening + 1, shown) ? 0 : -1,
                  onclick: () => {
                    step(ply);
                    // On a phone the board may be out of sight.
                    document.querySelector('.stage')?.scrollIntoView({ block: 'nearest' });
                  },
                },
                h('span.ply', null, ply),
                token(last.seat),
                h('span.notation', null, rules.notation(last.before, last.move)),
                note?.(ply),
              ),
            ),
        ),
      ),
      footer,
    );
  };
}

/** @type {Panel} */
export function movesPanel(table) {
  const moveList = createMoveList(table.signal);
  return (match) => {
    const { game, ply, opening, status } = match;
    const note = (/** @type {number} */ after) => table.note?.(after, match);
    if (status === 'waiting' || isSecret(match)) return null;
    return moveList({
      game,
      steps: table.steps,
      opening,
      shown: table.cursor ?? ply,
      goTo: table.goTo,
      note,
    });
  };
}
