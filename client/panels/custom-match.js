// The form for a duel, or for a match with one's own sizes, seat and clock.

/** @import { Kind, Level, Player, TimeControl } from '../protocol.js' */
/** @import { Read } from '../ui/forms.js' */
import { moverOf, otherSeat } from '../games/line.js';
import { t } from '../locales/catalogue.js';
import { session } from '../net/session.js';
import { chosenDifficulty } from '../state/difficulty.js';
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
import { deal } from './choose-start.js';
import { difficultyField } from './difficulty.js';
import { chosenGame, gameChoice, sizeFields } from './game-fields.js';
import { levelChoice } from './levels.js';
import { CLOCKS, USUAL_CLOCK } from './pairing.js';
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

/** @param {Kind} kind */
export function openDuel(kind) {
  openDialog(t('duel.new'), createMatchForm(kind, 'friend', { isOnlyForDuels: true }));
}

/**
 * @param {Kind} kind
 * @param {Opponent | Player} against A kind of opponent to begin with, or a player to challenge.
 * @param {{ isOnlyForDuels?: boolean, isForEngine?: boolean }} [options] An engine takes only its
 *   own game, unrated.
 */
export function createMatchForm(kind, against, { isOnlyForDuels, isForEngine } = {}) {
  const challenged = typeof against === 'string' ? null : against;
  const chosen = {
    kind,
    opponent: typeof against === 'string' ? against : null,
    level: /** @type {Level} */ ('easy'),
    isDealt: true,
    movesFirst: /** @type {boolean | null} */ (null),
    clock: /** @type {TimeControl | null | 'custom'} */ (null),
    duel: Boolean(isOnlyForDuels),
    rated: false,
  };
  const mayBeRated = () =>
    !isForEngine &&
    Boolean(session.me?.account && (challenged ? challenged.account : chosen.opponent !== 'bot'));
  const isRated = () => mayBeRated() && chosen.duel && chosen.rated;
  /** @returns {typeof chosen.clock} */
  const clock = () => chosen.clock ?? (chosen.duel ? USUAL_CLOCK : null);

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

  /** @param {Read} read */
  async function chosenStart(read) {
    const { kind, isDealt, movesFirst, duel } = chosen;
    if (duel || (isDealt && movesFirst === null)) {
      return { game: { kind }, difficulty: chosenDifficulty(), ...(duel && { duel }) };
    }
    // Which seat moves first depends on the deal, so that is asked for first.
    const line = isDealt ? await deal(kind) : { game: chosenGame(kind, read), moves: [] };
    if (movesFirst === null) return line;
    return { ...line, seat: movesFirst ? moverOf(line) : otherSeat(moverOf(line)) };
  }

  const form = createForm(async (read) => {
    const control = clock();
    const terms = {
      rated: isRated(),
      ...(await chosenStart(read)),
      clock: control === 'custom' ? chosenClock(read) : control,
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
    chosen.isDealt ? difficultyField() : sizeFields(chosen.kind),
    choice('movesFirst', t('custom.seat'), [
      [t('custom.either'), null],
      [t('seat.first'), true],
      [t('seat.second'), false],
    ]),
  ];

  function clockChoice() {
    /** @type {[string, typeof chosen.clock][]} */
    const options = CLOCKS.filter((each) => each || !chosen.duel).map((each) => [
      clockName(each),
      each,
    ]);
    options.push([t('custom.other_clock'), 'custom']);
    return segmented(t('custom.clock'), options, clock(), (value) => {
      chosen.clock = value;
    });
  }

  return () =>
    form(challenged ? t('challenge.submit') : t('custom.submit'), [
      !isForEngine &&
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
      !isOnlyForDuels &&
        choice('duel', t('custom.format'), [
          [t('custom.single'), false],
          [t('duel.name'), true],
        ]),
      chosen.duel && h('p.hint', { key: 'format' }, t('duel.format')),
      mayBeRated() &&
        checkbox(t('custom.rated'), isRated(), (isOn) => {
          chosen.rated = isOn;
          chosen.duel ||= isOn;
        }),
      chosen.duel ? difficultyField() : startAndSeat(),
      clockChoice(),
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
