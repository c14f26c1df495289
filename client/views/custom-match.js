// The dialog for a match with one's own sizes, seat and clock.

/** @import { Level, Seat, TimeControl } from '../protocol.js' */
/** @import { KindName } from '../games/rules.js' */
import { KIND_NAMES, KINDS } from '../games/rules.js';
import { createMatch } from '../state/starting.js';
import { store } from '../state/store.js';
import { LEVELS } from '../study/levels.js';
import { openDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { checkbox, createForm, field, segmented } from '../ui/forms.js';
import { clockName } from '../ui/players.js';
import { capitalised, parseWhole } from '../ui/words.js';
import { CLOCKS } from './pairing.js';

/** @typedef {'friend' | 'anyone' | 'bot'} Opponent */
/** @typedef {(name: string) => string} Read */

/**
 * @param {Read} read
 * @param {string} label
 */
function whole(read, label) {
  const value = parseWhole(read(label));
  if (value === null) throw new Error(`“${label}” needs a whole number.`);
  return value;
}

/**
 * @param {string} label
 * @param {number} value
 */
export function numberField(label, value) {
  return field(label, { name: label, value, inputmode: 'numeric', autocomplete: 'off' });
}

/**
 * @param {KindName} kind
 * @param {Read} read
 */
export function chosenGame(kind, read) {
  const game = KINDS[kind].fromSizes(KINDS[kind].sizes.map(({ label }) => whole(read, label)));
  if (typeof game === 'string') throw new Error(game);
  return game;
}

/** @param {Read} read */
function chosenClock(read) {
  return {
    initial_ms: 1000 * (60 * whole(read, 'Minutes') + whole(read, 'Seconds')),
    increment_ms: 1000 * whole(read, 'Increment (s)'),
  };
}

/**
 * @param {KindName} kind
 * @param {Opponent} opponent
 */
export function openCustomMatch(kind, opponent) {
  const chosen = {
    kind,
    opponent,
    level: /** @type {Level} */ ('easy'),
    isDealt: true,
    seat: /** @type {Seat | null} */ (null),
    clock: /** @type {TimeControl | null | 'custom'} */ (null),
    rated: false,
  };
  const mayBeRated = () => Boolean(store.me?.account) && chosen.opponent !== 'bot';
  const isRated = () => mayBeRated() && chosen.rated;

  /**
   * @template {keyof typeof chosen} K
   * @param {K} name
   * @param {string} legend
   * @param {[string, (typeof chosen)[K]][]} options
   */
  const choice = (name, legend, options) =>
    segmented(legend, options, chosen[name], (value) => {
      chosen[name] = value;
    });

  const form = createForm((read) =>
    createMatch({
      game: chosen.isDealt || isRated() ? { kind: chosen.kind } : chosenGame(chosen.kind, read),
      seat: isRated() ? null : chosen.seat,
      bot: chosen.opponent === 'bot' ? chosen.level : null,
      clock: chosen.clock === 'custom' ? chosenClock(read) : chosen.clock,
      private: chosen.opponent === 'friend',
      rated: isRated(),
    }),
  );

  const startAndSeat = () => [
    choice('isDealt', 'Start', [
      ['Dealt', true],
      ['My own sizes', false],
    ]),
    !chosen.isDealt &&
      h(
        'div.fields',
        { key: 'sizes' },
        KINDS[chosen.kind].sizes.map(({ label, initial }) => numberField(label, initial)),
      ),
    choice('seat', 'You move', [
      ['Either', null],
      ['First', 0],
      ['Second', 1],
    ]),
  ];

  openDialog('Custom match', () =>
    form('Create match', [
      choice(
        'kind',
        'Game',
        KIND_NAMES.map((name) => [KINDS[name].name, name]),
      ),
      choice('opponent', 'Opponent', [
        ['A friend', 'friend'],
        ['Anyone', 'anyone'],
        ['The bot', 'bot'],
      ]),
      chosen.opponent === 'bot' &&
        choice(
          'level',
          'Level',
          LEVELS.map((level) => [capitalised(level), level]),
        ),
      mayBeRated() &&
        checkbox('Rated, with a dealt start and drawn seats', chosen.rated, (isOn) => {
          chosen.rated = isOn;
        }),
      !isRated() && startAndSeat(),
      choice('clock', 'Clock', [
        ...CLOCKS.map(
          (clock) => /** @type {[string, TimeControl | null]} */ ([clockName(clock), clock]),
        ),
        ['Other', 'custom'],
      ]),
      chosen.clock === 'custom' &&
        h(
          'div.fields',
          { key: 'clock' },
          numberField('Minutes', 5),
          numberField('Seconds', 0),
          numberField('Increment (s)', 3),
        ),
    ]),
  );
}
