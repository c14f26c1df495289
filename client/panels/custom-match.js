// The form for a match with one's own sizes, seat and clock.

/** @import { Kind, Level, Player, Seat, TimeControl } from '../protocol.js' */
/** @import { Read } from '../ui/forms.js' */
import { t } from '../locales/catalogue.js';
import { session } from '../net/session.js';
import { challenge, createMatch } from '../state/starting.js';
import { openDialog } from '../ui/dialog.js';
import { h } from '../ui/dom.js';
import {
  checkbox,
  createForm,
  numberField,
  readDecimal,
  readWhole,
  segmented,
} from '../ui/forms.js';
import { chosenGame, gameChoice, sizeFields } from './game-fields.js';
import { levelChoice } from './levels.js';
import { CLOCKS } from './pairing.js';
import { clockName } from './players.js';

/** @typedef {'friend' | 'anyone' | 'bot'} Opponent */

const SECONDS = { least: 5, most: 3 * 3600, mostAdded: 600 };

/** @param {Read} read */
function chosenClock(read) {
  const minutes = readDecimal(read, t('custom.minutes'));
  const seconds = Math.round(60 * minutes) + readWhole(read, t('custom.seconds'));
  const added = readWhole(read, t('custom.increment'));
  // The server checks too, but cannot name the limit for a number too large to read.
  if (seconds < SECONDS.least || seconds > SECONDS.most) throw new Error(t('error.clock_initial'));
  if (added > SECONDS.mostAdded) throw new Error(t('error.clock_increment'));
  return { initial_ms: 1000 * seconds, increment_ms: 1000 * added };
}

/**
 * @param {Kind} kind
 * @param {Opponent} opponent
 */
export function openCustomMatch(kind, opponent) {
  openDialog(t('custom.title'), createMatchForm(kind, opponent));
}

/**
 * @param {Kind} kind
 * @param {Opponent | Player} against A kind of opponent to begin with, or a player to challenge.
 */
export function createMatchForm(kind, against) {
  const challenged = typeof against === 'string' ? null : against;
  const chosen = {
    kind,
    opponent: typeof against === 'string' ? against : null,
    level: /** @type {Level} */ ('easy'),
    isDealt: true,
    seat: /** @type {Seat | null} */ (null),
    clock: /** @type {TimeControl | null | 'custom'} */ (null),
    rated: false,
  };
  const mayBeRated = () =>
    Boolean(session.me?.account && (challenged ? challenged.account : chosen.opponent !== 'bot'));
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

  const form = createForm((read) => {
    const terms = {
      game: chosen.isDealt || isRated() ? { kind: chosen.kind } : chosenGame(chosen.kind, read),
      seat: isRated() ? null : chosen.seat,
      clock: chosen.clock === 'custom' ? chosenClock(read) : chosen.clock,
      rated: isRated(),
    };
    if (challenged) return challenge(challenged.id, terms);
    const bot = chosen.opponent === 'bot' ? chosen.level : null;
    return createMatch({ ...terms, bot, private: chosen.opponent === 'friend' });
  });

  const startAndSeat = () => [
    choice('isDealt', t('custom.start'), [
      [t('custom.dealt'), true],
      [t('custom.own_sizes'), false],
    ]),
    !chosen.isDealt && sizeFields(chosen.kind),
    choice('seat', t('custom.seat'), [
      [t('custom.either'), null],
      [t('seat.first'), 0],
      [t('seat.second'), 1],
    ]),
  ];

  return () =>
    form(challenged ? t('challenge.submit') : t('custom.submit'), [
      gameChoice(chosen.kind, (kind) => {
        chosen.kind = kind;
      }),
      !challenged &&
        choice('opponent', t('custom.opponent'), [
          [t('custom.friend'), 'friend'],
          [t('custom.anyone'), 'anyone'],
          [t('custom.bot'), 'bot'],
        ]),
      chosen.opponent === 'bot' &&
        levelChoice(t('level.legend'), chosen.level, (level) => {
          chosen.level = level;
        }),
      mayBeRated() &&
        checkbox(t('custom.rated'), chosen.rated, (isOn) => {
          chosen.rated = isOn;
        }),
      !isRated() && startAndSeat(),
      choice('clock', t('custom.clock'), [
        ...CLOCKS.map(
          (clock) => /** @type {[string, TimeControl | null]} */ ([clockName(clock), clock]),
        ),
        [t('custom.other_clock'), 'custom'],
      ]),
      chosen.clock === 'custom' &&
        h(
          'div.fields',
          { key: 'clock' },
          numberField(t('custom.minutes'), 5, 'decimal'),
          numberField(t('custom.seconds'), 0),
          numberField(t('custom.increment'), 3),
        ),
    ]);
}
