// A board that is told what to show and reports the move chosen on it. It knows nothing of
// matches or sockets. Each game supplies a `Layout`; choosing and confirming are the same for all.

/** @import { Layout, Scene } from '../games/interface.js' */
/** @import { Child } from '../ui/dom.js' */
import { GAMES, rulesOf } from '../games/index.js';
import { inTurn, t } from '../locales/catalogue.js';
import { announce } from '../ui/announce.js';
import { h, part } from '../ui/dom.js';
import { controls } from './board-controls.js';

/** In less, the margins would leave no room to draw, so the board keeps its last width. */
const LEAST_WIDTH = 120;

/**
 * A small still drawing of a scene, which scales to its container.
 * @param {Scene} scene
 */
export function picture(scene, width = 280) {
  const layout = GAMES[scene.game.kind].layout(scene, { width, height: null });
  return h(
    'svg.picture',
    {
      class: scene.game.kind,
      viewBox: `0 0 ${width} ${layout.height}`,
      role: 'img',
      'aria-label': rulesOf(scene.game).describe(scene.position),
    },
    layout.draw(scene.preview ? rulesOf(scene.game).toNumber(scene.preview) : null),
  );
}

/** Takes the place of a board whose start is secret. */
export function secretStart() {
  return h(
    'div.secret',
    null,
    h('span', { 'aria-hidden': true }, '?'),
    h('p', null, t('duel.secret')),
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
 * its size and the move being chosen. Put it inside an element of class `felt`.
 * @returns {(scene: Scene) => Child}
 */
export function createBoard() {
  let frame = { width: 320, height: 320 };
  let shown = '';
  /** @type {number | null} */
  let selected = null;
  /** @type {number | null} */
  let hovered = null;
  /** @type {string | null} */
  let typed = null;
  let press = { pointer: '', shown: '' };

  /** @type {(width: number, height: number) => void} */
  const measured = (width, height) => {
    if (width >= LEAST_WIDTH) frame = { width: Math.floor(width), height: Math.floor(height) };
  };

  return (scene) => {
    const { width } = frame;
    const { game, position, onMove } = scene;
    const rules = rulesOf(game);
    const layout = GAMES[game.kind].layout(scene, frame);
    const showing = JSON.stringify([game, position, Boolean(onMove), scene.preview]);
    if (showing !== shown) {
      shown = showing;
      selected = onMove && layout.first === layout.last ? layout.first : null;
      if (onMove && scene.preview) selected = rules.toNumber(scene.preview);
      hovered = typed = null;
    }
    const choice = () =>
      hovered ?? selected ?? (scene.preview ? rules.toNumber(scene.preview) : null);

    /** @param {number | null} next */
    const select = (next) => {
      selected = next;
      hovered = typed = null;
      if (next === null) return;
      announce(rules.describeMove(position, rules.toMove(next)).chosen());
    };
    /** @param {number | null} chosen */
    const play = (chosen) => (chosen === null ? undefined : onMove?.(rules.toMove(chosen)));
    // A press that began on another position was not aimed at this one.
    /** @param {MouseEvent} event */
    const isAimed = (event) => event.detail === 0 || press.shown === shown;
    /** @param {MouseEvent} event */
    const pick = (event) => {
      const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
      const scale = width / box.width;
      return layout.pick((event.clientX - box.left) * scale, (event.clientY - box.top) * scale);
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
    const label = inTurn(
      t('board.label', { game: GAMES[game.kind].name() }),
      rules.describe(position),
      onMove && t('board.keys'),
    );
    return part(() =>
      h(
        'div.board',
        {
          class: {
            [game.kind]: true,
            playable: onMove,
            forced: scene.isSelfPlaying,
            aiming: hovered !== null,
            'has-field': layout.field,
            'holds-caption': layout.holdsCaption,
          },
          /** @param {PointerEvent} event */
          onpointerdown(event) {
            press = { pointer: event.pointerType, shown };
          },
        },
        h(
          'div.stage',
          { measured },
          h(
            'div.surface',
            {
              role: hasControls ? 'application' : 'img',
              // It stays focusable after the last move, so that focus is not thrown away.
              tabindex: hasControls ? 0 : -1,
              'aria-label': label,
              ...input,
            },
            h(
              'svg',
              { viewBox: `0 0 ${width} ${layout.height}`, 'aria-hidden': true },
              layout.draw(choice()),
            ),
          ),
        ),
        h('div.caption', { class: { held: layout.holdsCaption } }, layout.caption(choice())),
        scene.standIn !== undefined && h('div.stand-in', null, scene.standIn),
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
      ),
    );
  };
}
