// A board that is told what to show and reports the move chosen on it. It knows nothing of
// matches or sockets. Each game supplies a `Layout`; choosing and confirming are the same for all.

/** @import { Game, Move, Position } from '../protocol.js' */
/** @import { KindName, LastMove } from '../games/rules.js' */
/** @import { Row } from '../games/paint-chain.js' */
/** @import { Child } from '../ui/dom.js' */
import { KINDS, rulesOf } from '../games/rules.js';
import { announce } from '../ui/announce.js';
import { h } from '../ui/dom.js';
import { controls } from './controls.js';
import { pilesLayout } from './piles.js';
import { ringLayout } from './ring.js';

/**
 * What a board shows.
 * @typedef {object} Scene
 * @property {Game} game
 * @property {Position} position
 * @property {LastMove | null} [last] The move that led here.
 * @property {number | null} [turn] The seat to move, whose look a preview takes.
 * @property {Move | null} [preview] A move to show, and to preselect, until another is chosen.
 * @property {boolean} [pending] Whether `last` is still on its way to the server.
 * @property {{ move: Move, wins: boolean }[]} [marks] Moves to mark with a tick or a cross.
 * @property {(row: Row) => string} [rowLabel] Replaces the lengths beside a ring's rows.
 * @property {string} [caption] Shown while no move is previewed.
 * @property {((move: Move) => unknown) | null} [onMove] Makes the board playable.
 * @property {boolean} [seated] Keeps the controls in place, disabled, while `onMove` is absent.
 */

/**
 * One position of one game at one width. A move is handled as a number, its `choice`.
 * @typedef {{
 *   height: number,
 *   first: number | null,
 *   last: number | null,
 *   verb: string,
 *   stepLabels: [string, string],
 *   field: { label: string, most: boolean } | null,
 *   isLegal(choice: number): boolean,
 *   step(choice: number, direction: 1 | -1): number,
 *   leap(choice: number, direction: 1 | -1): number,
 *   pick(x: number, y: number): number | null,
 *   toMove(choice: number): Move,
 *   toChoice(move: Move): number,
 *   confirmLabel(choice: number): string,
 *   draw(choice: number | null): Child,
 *   caption(choice: number | null): Child,
 * }} Layout
 */

/** @type {Record<KindName, (scene: Scene, width: number, isPicture: boolean) => Layout>} */
const LAYOUTS = { paint_chain: ringLayout, euclid: pilesLayout };
/** In less, the margins would leave no room to draw, so the board keeps its last width. */
const LEAST_WIDTH = 120;

/**
 * A small still drawing of a scene, which scales to its container.
 * @param {Scene} scene
 */
export function picture(scene) {
  const width = 280;
  const layout = LAYOUTS[scene.game.kind](scene, width, true);
  return h(
    'svg.picture',
    {
      class: scene.game.kind,
      viewBox: `0 0 ${width} ${layout.height}`,
      role: 'img',
      'aria-label': rulesOf(scene.game).describe(scene.position),
    },
    layout.draw(scene.preview ? layout.toChoice(scene.preview) : null),
  );
}

/**
 * The choice that a key leads to: null to clear it, undefined if the key means nothing here.
 * @param {Layout} layout
 * @param {number | null} choice
 * @param {string} key
 */
function choiceAfterKey(layout, choice, key) {
  switch (key) {
    case 'ArrowRight':
    case 'ArrowUp':
      return choice === null ? layout.first : layout.step(choice, 1);
    case 'ArrowLeft':
    case 'ArrowDown':
      return choice === null ? layout.last : layout.step(choice, -1);
    case 'PageDown':
      return choice === null ? layout.first : layout.leap(choice, 1);
    case 'PageUp':
      return choice === null ? layout.last : layout.leap(choice, -1);
    case 'Home':
      return layout.first;
    case 'End':
      return layout.last;
    case 'Escape':
      return null;
    default:
      return undefined;
  }
}

/**
 * Makes a board. Call the result in a view, with the scene, at every redraw; it remembers only
 * its width and the move being chosen. Put it inside an element of class `felt`.
 * @returns {(scene: Scene) => Child}
 */
export function createBoard() {
  let width = 320;
  let shown = '';
  /** @type {number | null} */
  let selected = null;
  /** @type {number | null} */
  let hovered = null;
  /** @type {string | null} */
  let typed = null;
  let press = { pointer: '', shown: '' };

  return (scene) => {
    const { game, position, onMove } = scene;
    const rules = rulesOf(game);
    const layout = LAYOUTS[game.kind](scene, width, false);
    const showing = JSON.stringify([game, position, Boolean(onMove), scene.preview]);
    if (showing !== shown) {
      shown = showing;
      selected = onMove && layout.first === layout.last ? layout.first : null;
      if (onMove && scene.preview) selected = layout.toChoice(scene.preview);
      hovered = typed = null;
    }
    const choice = hovered ?? selected ?? (scene.preview ? layout.toChoice(scene.preview) : null);

    /** @param {number | null} next */
    const select = (next) => {
      selected = next;
      hovered = typed = null;
      if (next === null) return;
      announce(`${layout.verb} ${rules.describeMove(position, layout.toMove(next))}.`);
    };
    /** @param {number | null} chosen */
    const play = (chosen) => (chosen === null ? undefined : onMove?.(layout.toMove(chosen)));
    // A press that began on another position was not aimed at this one.
    /** @param {MouseEvent} event */
    const isAimed = (event) => event.detail === 0 || press.shown === shown;
    /** @param {MouseEvent} event */
    const pick = (event) => {
      const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
      return layout.pick(event.clientX - box.left, event.clientY - box.top);
    };

    const input = onMove && {
      /** @param {PointerEvent} event */
      onpointermove(event) {
        if (event.pointerType === 'mouse') hovered = pick(event);
      },
      onpointerleave() {
        hovered = null;
      },
      // Only a click counts: the browser sends none when a finger scrolls.
      /** @param {MouseEvent} event */
      onclick(event) {
        if (event.detail === 0 || !isAimed(event)) return undefined;
        return press.pointer === 'mouse' ? play(pick(event)) : select(pick(event) ?? selected);
      },
      /** @param {KeyboardEvent} event */
      onkeydown(event) {
        if (event.altKey || event.ctrlKey || event.metaKey) return undefined;
        const current = hovered ?? selected;
        const next = choiceAfterKey(layout, current, event.key);
        if (event.key !== 'Enter' && next === undefined) return undefined;
        event.preventDefault();
        if (next !== undefined) return select(next);
        return event.repeat ? undefined : play(current);
      },
    };

    const hasControls = Boolean(onMove || scene.seated);
    const keys = onMove ? ' Arrow keys choose a move and Enter plays it.' : '';
    return h(
      'div.board',
      {
        class: { [game.kind]: true, playable: onMove, aiming: hovered !== null },
        /** @param {PointerEvent} event */
        onpointerdown(event) {
          press = { pointer: event.pointerType, shown };
        },
      },
      h(
        'div.stage',
        {
          /** @param {number} measured */
          measured(measured) {
            if (measured >= LEAST_WIDTH) width = Math.floor(measured);
          },
        },
        h(
          'div.surface',
          {
            role: hasControls ? 'application' : 'img',
            // It stays focusable after the last move, so that focus is not thrown away.
            tabindex: hasControls ? 0 : -1,
            'aria-label': `${KINDS[game.kind].name} board. ${rules.describe(position)}${keys}`,
            ...input,
          },
          h(
            'svg',
            { viewBox: `0 0 ${width} ${layout.height}`, 'aria-hidden': true },
            layout.draw(choice),
          ),
        ),
        h('div.caption', null, layout.caption(choice)),
      ),
      hasControls &&
        controls(layout, {
          enabled: Boolean(onMove),
          choice: hovered ?? selected,
          typed,
          select,
          type(text, next) {
            typed = text;
            selected = next;
            hovered = null;
          },
          confirm: (event) => (event && !isAimed(event) ? undefined : play(hovered ?? selected)),
        }),
    );
  };
}
