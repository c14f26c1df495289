// The dialog for a match with one's own sizes, seat and clock.

/** @import { Kind, Level, Seat, TimeControl } from '../protocol.js' */
/** @import { Read } from '../ui/forms.js' */
import { session } from '../net/session.js';
import { createMatch } from '../state/starting.js';
import { openDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import { checkbox, createForm, numberField, readWhole, segmented } from '../ui/forms.js';
import { chosenGame, gameChoice, sizeFields } from './game-fields.js';
import { levelChoice } from './levels.js';
import { CLOCKS } from './pairing.js';
import { clockName } from './players.js';

/** @typedef {'friend' | 'anyone' | 'bot'} Opponent */

/** @param {Read} read */
function chosenClock(read) {
  return {
    initial_ms: 1000 * (60 * readWhole(read, 'Minutes') + readWhole(read, 'Seconds')),
    increment_ms: 1000 * readWhole(read, 'Increment (s)'),
  };
}

/**
 * @param {Kind} kind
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
  const mayBeRated = () => Boolean(session.me?.account) && chosen.opponent !== 'bot';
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
    !chosen.isDealt && sizeFields(chosen.kind),
    choice('seat', 'You move', [
      ['Either', null],
      ['First', 0],
      ['Second', 1],
    ]),
  ];

  openDialog('Custom match', () =>
    form('Create match', [
      gameChoice(chosen.kind, (kind) => {
        chosen.kind = kind;
      }),
      choice('opponent', 'Opponent', [
        ['A friend', 'friend'],
        ['Anyone', 'anyone'],
        ['The bot', 'bot'],
      ]),
      chosen.opponent === 'bot' &&
        levelChoice('Level', chosen.level, (level) => {
          chosen.level = level;
        }),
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
