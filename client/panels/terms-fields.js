// The fields that choose a match's clock, format and start.

/** @import { Kind, TimeControl } from '../protocol.js' */
/** @import { Terms } from '../state/terms.js' */
/** @import { Read } from '../ui/forms.js' */
import { rulesOf } from '../games/index.js';
import { moverOf, otherSeat } from '../games/line.js';
import { t } from '../locales/catalogue.js';
import { chosenDifficulty } from '../state/difficulty.js';
import { CLOCKS, USUAL_CLOCK } from '../state/terms.js';
import { h } from '../ui/dom.js';
import { checkbox, numberField, readDecimal, readWhole, segmented } from '../ui/forms.js';
import { deal } from './choose-start.js';
import { difficultyField } from './difficulty.js';
import { chosenGame, sizeFields } from './game-fields.js';
import { clockName } from './players.js';

const SECONDS = { least: 5, most: 3 * 3600, mostAdded: 600 };
const OTHER_CLOCK = { initial_ms: 300_000, increment_ms: 3000 };

/** @param {Read} read */
function typedClock(read) {
  const minutes = readDecimal(read, t('custom.minutes'));
  const seconds = Math.round(60 * minutes) + readWhole(read, t('custom.seconds'));
  const added = readWhole(read, t('custom.increment'));
  // The server checks too, but cannot name the limit for a number too large to read.
  if (seconds < SECONDS.least || seconds > SECONDS.most) throw new Error(t('error.clock_initial'));
  if (added > SECONDS.mostAdded) throw new Error(t('error.clock_increment'));
  return { initial_ms: 1000 * seconds, increment_ms: 1000 * added };
}

/** @param {TimeControl} clock */
function clockFields({ initial_ms, increment_ms }) {
  return h(
    'div.fields',
    { key: 'clock' },
    numberField(t('custom.minutes'), Math.floor(initial_ms / 60_000), 'decimal'),
    numberField(t('custom.seconds'), (initial_ms / 1000) % 60),
    numberField(t('custom.increment'), increment_ms / 1000),
  );
}

/**
 * Makes the fields, which change `terms` as they are used.
 * @param {Terms} terms
 * @param {() => boolean} mayBeRated
 */
export function createTermsFields(terms, mayBeRated) {
  const isRated = () => mayBeRated() && terms.rated;
  const isDuel = () => terms.duel || isRated();
  const clock = () => terms.clock ?? (isDuel() ? USUAL_CLOCK : null);
  const listedClock = () => CLOCKS.findIndex((each) => clockName(each) === clockName(clock()));
  const isPlain = () => isDuel() || (terms.isDealt && terms.movesFirst === null);
  let isUnfolded = !isPlain();

  function clockChoice() {
    /** @type {[string, number][]} */
    const options = CLOCKS.map((each, index) => [clockName(each), index]);
    const offered = options.filter(([, index]) => CLOCKS[index] || !isDuel());
    return segmented(
      t('custom.clock'),
      [...offered, [t('custom.other_clock'), -1]],
      listedClock(),
      (index) => {
        terms.clock = index < 0 ? OTHER_CLOCK : (CLOCKS[index] ?? null);
      },
    );
  }

  const formatChoice = () =>
    segmented(
      t('custom.format'),
      [
        [t('custom.single'), false],
        [t('duel.name'), true],
      ],
      isDuel(),
      (duel) => Object.assign(terms, { duel, rated: terms.rated && duel }),
    );

  /** @param {Kind} kind */
  const start = (kind) => [
    segmented(
      t('custom.start'),
      [
        [t('custom.dealt'), true],
        [t('custom.own_sizes'), false],
      ],
      terms.isDealt,
      (isDealt) => Object.assign(terms, { isDealt }),
    ),
    !terms.isDealt && sizeFields(kind, terms.sizes[kind]),
  ];

  const seatChoice = () =>
    segmented(
      t('custom.seat'),
      [
        [t('custom.either'), null],
        [t('seat.first'), true],
        [t('seat.second'), false],
      ],
      terms.movesFirst,
      (movesFirst) => Object.assign(terms, { movesFirst }),
    );

  /**
   * @param {Kind} kind
   * @param {Read} read
   */
  async function line(kind, read) {
    if (terms.isDealt) return deal(kind);
    const game = chosenGame(kind, read);
    terms.sizes = { ...terms.sizes, [kind]: rulesOf(game).sizes };
    return { game, moves: [] };
  }

  return {
    /** Whether the server chooses the start and the seats. */
    isPlain,
    line,

    /** Only what two people at one screen need. */
    drawStart: (/** @type {Kind} */ kind) => [start(kind), terms.isDealt && difficultyField()],

    /** @param {Kind} kind */
    draw(kind) {
      /** @param {{ target: HTMLDetailsElement }} event */
      const ontoggle = ({ target }) => {
        isUnfolded = target.open;
      };
      return [
        clockChoice(),
        listedClock() < 0 && clockFields(clock() ?? OTHER_CLOCK),
        formatChoice(),
        isDuel() && h('p.hint', { key: 'format' }, t('duel.format')),
        mayBeRated() &&
          checkbox(t('custom.rated'), isRated(), (rated) =>
            Object.assign(terms, { rated, duel: isDuel() || rated }),
          ),
        (isDuel() || terms.isDealt) && difficultyField(),
        !isDuel() &&
          h(
            'details.more-terms',
            { open: isUnfolded, ontoggle },
            h('summary', null, t('custom.start_and_seat')),
            h('div.form', null, start(kind), seatChoice()),
          ),
      ];
    },

    /**
     * The fields of a request. Throws if something typed is wrong.
     * @param {Kind} kind
     * @param {Read} read
     */
    async read(kind, read) {
      const chosen = listedClock() < 0 ? typedClock(read) : clock();
      if (listedClock() < 0) terms.clock = chosen;
      const common = { clock: chosen, rated: isRated(), duel: isDuel() || undefined };
      if (isPlain()) return { ...common, game: { kind }, difficulty: chosenDifficulty() };
      // Which seat moves first depends on the deal, so that is asked for first.
      const begun = await line(kind, read);
      if (terms.movesFirst === null) return { ...common, ...begun };
      return {
        ...common,
        ...begun,
        seat: terms.movesFirst ? moverOf(begun) : otherSeat(moverOf(begun)),
      };
    },
  };
}
