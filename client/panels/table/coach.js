// The solver during a match: hints against a bot, and the verdict for spectators.

/** @import { MatchView } from '../../protocol.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { Panel } from './index.js' */
import { GAMES } from '../../games/index.js';
import { endOf, upTo } from '../../games/line.js';
import { inTurn, t } from '../../locales/catalogue.js';
import { createAnalyst } from '../../state/analyses.js';
import { isBetweenLegs, isInPlay } from '../../state/duels.js';
import { followHintRule, hintsAreOff, takeHint, wasHinted } from '../../state/hints.js';
import { inGame, ownProgress, readProgress } from '../../state/progress.js';
import { closeDialog, openDialog } from '../../ui/dialog.js';
import { h } from '../../ui/dom.js';
import { checkbox } from '../../ui/forms.js';
import { token } from '../../ui/icons.js';
import { button, card, retrying } from '../../ui/parts.js';
import { perTab } from '../../ui/storage.js';
import { isBetweenPrograms, lastSlip, mayBeJudged, slipWords } from '../audience.js';
import { createHints } from '../hints.js';
import { ladderLine } from '../ladder.js';
import { noChoiceWarning } from '../levels.js';
import { nameAt } from '../players.js';
import { tally, winningMarks, winStrip } from '../verdicts.js';
import { withheld } from '../withheld.js';

/**
 * The level of the bot that the reader plays, if they play one.
 * @param {MatchView} match
 */
export function opposingBot({ you, seats }) {
  return you === null ? undefined : seats[1 - you]?.bot;
}

/** @param {MatchView} match */
const isOpenToHelp = (match) => isInPlay(match) && !match.rated && !match.duel?.tournament;

/**
 * A duel's rematch keeps to its own order, and a rung or a task has none.
 * @param {MatchView} match
 */
export const rematchSwapsSeats = ({ duel, rung, attempt }) => !duel && !rung && !attempt;

/**
 * @param {() => unknown} proceed
 * @param {() => boolean} isWanted
 */
function warnOfHint(proceed, isWanted) {
  const accept = () => {
    closeDialog();
    return proceed();
  };
  const draw = () => [
    h('p', null, t('ladder.hint_warning')),
    h(
      'div.row',
      null,
      button(t('ladder.keep_thinking'), closeDialog, { look: 'primary' }),
      button(t('ladder.take_the_hint'), accept, { icon: 'bulb' }),
    ),
  ];
  openDialog(t('ladder.hint_question'), draw, isWanted);
}

/** @type {Panel} */
export function hintsPanel(table) {
  const { followed, signal } = table;
  /** Whether the server knows of a hint, which may have been taken on another device. */
  let isSpoilt = false;
  /** @type {(() => Child) | null | undefined} */
  let reference;
  /** @param {MatchView} match */
  const isNewRung = ({ game, rung = 0 }) => rung > (inGame(ownProgress(), game.kind)?.rung ?? 0);
  /** @param {MatchView} match */
  const wouldClimb = (match) => isNewRung(match) && !isSpoilt && !wasHinted(match);
  const isAtStake = () =>
    Boolean(followed.match && isInPlay(followed.match) && wouldClimb(followed.match));
  const hints = createHints(signal, {
    onHelp: () => followed.match && takeHint(followed.match),
    confirm: (proceed) => (isAtStake() ? warnOfHint(proceed, isAtStake) : proceed()),
    areOff: () => hintsAreOff(followed.match?.attempt?.assignment),
  });
  const start = createAnalyst(table.signal);
  /** @param {MatchView} match */
  const isOffered = (match) => isOpenToHelp(match) && opposingBot(match) !== undefined;
  /** @param {MatchView} match */
  const toAdvise = (match) =>
    match.turn === match.you && table.cursor === null && !table.followed.pending ? match : null;

  /**
   * A player whose every move is forced deserves to know why, once they have made one.
   * @param {MatchView} match
   */
  function warning(match) {
    const hasMoved = match.ply - match.opening >= 2;
    return isOffered(match) && hasMoved && noChoiceWarning(match.game.kind, opposingBot(match));
  }

  let hasBegun = false;
  table.observers.push((match) => {
    if (hasBegun || !isOffered(match)) return;
    hasBegun = true;
    const { game, rung, attempt } = match;
    const { position } = endOf(upTo(match, match.opening));
    reference = GAMES[game.kind].reasons.createReference?.(game, position, signal);
    if (attempt) followHintRule(attempt.assignment, signal);
    if (!rung) return;
    readProgress().then(({ climbing }) => {
      isSpoilt = !climbing.includes(match.match);
    });
  });
  table.observers.push((match) => start.ask(warning(match) ? upTo(match, match.opening) : null));
  table.overlays.push((_, match) => (isOffered(match) ? hints.scene(toAdvise(match)) : null));
  return (match) =>
    isOffered(match) && [
      hints.draw(toAdvise(match)),
      reference && card(t('coach.reference'), reference()),
      match.rung !== undefined &&
        card(
          t('ladder.title'),
          ladderLine(ownProgress(), match.game.kind, match.rung),
          isNewRung(match) &&
            h('p.hint', null, wouldClimb(match) ? t('ladder.to_climb') : t('ladder.spoilt')),
        ),
      start.analysis &&
        start.analysis.winner !== match.you &&
        h(
          'p.hint',
          null,
          inTurn(warning(match), rematchSwapsSeats(match) && t('coach.rematch_swaps')),
        ),
    ];
}

/**
 * @param {MatchView} match
 * @param {NonNullable<ReturnType<typeof lastSlip>>} slip
 */
function slipLine(match, slip) {
  const [name, other] = [nameAt(match, slip.seat), nameAt(match, slip.winner_after)];
  return match.result
    ? slipWords(match, slip)
    : t('audience.slip_and_holder', { name, other, ply: slip.ply });
}

/** @type {Panel} */
export function verdictPanel(table) {
  const whole = createAnalyst(table.signal);
  const earlier = createAnalyst(table.signal);
  const shown = () => (table.cursor === null ? whole : earlier);
  /** @param {MatchView} match */
  const isOn = (match) => isBetweenPrograms(match) || perTab.get('verdict') !== null;
  /** @param {MatchView} match */
  const isOffered = (match) =>
    match.you === null && (isOpenToHelp(match) || (isInPlay(match) && isBetweenPrograms(match)));

  /** @param {MatchView} match */
  function ask(match) {
    const isWanted = isOffered(match) && isOn(match);
    const isLegOver = match.you === null && isBetweenLegs(match) && mayBeJudged(match);
    whole.ask(isWanted || isLegOver ? match : null);
    earlier.ask(isWanted && table.cursor !== null ? upTo(match, table.cursor) : null);
  }

  /** @param {MatchView} match */
  function verdict(match) {
    const { latest, problem } = shown();
    const names = [nameAt(match, 0), nameAt(match, 1)];
    const review = whole.latest?.review ?? [];
    return [
      latest &&
        h(
          'div',
          null,
          h(
            'p.ruling',
            null,
            token(latest.winner),
            h('span', null, t('coach.holds_the_win', { name: nameAt(match, latest.winner) })),
          ),
          h(
            'p.hint',
            null,
            inTurn(t('verdict.to_move', { name: nameAt(match, latest.turn ?? 0) }), tally(latest)),
          ),
        ),
      winStrip(review, { names, opening: match.opening, shown: table.cursor, goTo: table.goTo }),
      withheld(),
      retrying(problem),
    ];
  }

  table.observers.push(ask);
  table.overlays.push(({ standIn }, match) => {
    const { analysis } = shown();
    const slip = table.cursor === null && lastSlip(match, whole.latest?.review ?? []);
    return {
      ...(analysis && isOffered(match) && { marks: winningMarks(analysis) }),
      // Under the board, where a phone shows it too.
      ...(slip && {
        standIn: [h('p.blunder', { key: slip.ply }, slipLine(match, slip)), standIn],
      }),
    };
  });
  return (match) =>
    isOffered(match) &&
    card(
      t('coach.label'),
      !isBetweenPrograms(match) &&
        checkbox(t('coach.switch'), isOn(match), (on) => {
          perTab.set('verdict', on ? 'on' : null);
          ask(match);
        }),
      isOn(match) && verdict(match),
    );
}
