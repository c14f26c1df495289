// The solver during a match: hints against a bot, and the verdict for spectators who ask.

/** @import { MatchView } from '../../protocol.js' */
/** @import { Panel } from './index.js' */
import { upTo } from '../../games/line.js';
import { inTurn, t } from '../../locales/catalogue.js';
import { createAnalyst } from '../../state/analyses.js';
import { isInPlay } from '../../state/duels.js';
import { h } from '../../ui/dom.js';
import { checkbox } from '../../ui/forms.js';
import { token } from '../../ui/icons.js';
import { card, retrying } from '../../ui/parts.js';
import { perTab } from '../../ui/storage.js';
import { createHints } from '../hints.js';
import { noChoiceWarning } from '../levels.js';
import { nameAt } from '../players.js';
import { tally, winningMarks, winStrip } from '../verdicts.js';

/**
 * The level of the bot that the reader plays, if they play one.
 * @param {MatchView} match
 */
export function opposingBot({ you, seats }) {
  return you === null ? undefined : seats[1 - you]?.bot;
}

/** @param {MatchView} match */
const isOpenToHelp = (match) => isInPlay(match) && !match.rated && !match.duel?.tournament;

/** @type {Panel} */
export function hintsPanel(table) {
  const hints = createHints(table.signal);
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

  table.observers.push((match) => start.ask(warning(match) ? upTo(match, match.opening) : null));
  table.overlays.push((_, match) => (isOffered(match) ? hints.scene(toAdvise(match)) : null));
  return (match) =>
    isOffered(match) && [
      hints.draw(toAdvise(match)),
      start.analysis &&
        start.analysis.winner !== match.you &&
        h('p.hint', null, inTurn(warning(match), !match.duel && t('coach.rematch_swaps'))),
    ];
}

/** @type {Panel} */
export function verdictPanel(table) {
  const whole = createAnalyst(table.signal);
  const earlier = createAnalyst(table.signal);
  const shown = () => (table.cursor === null ? whole : earlier);
  const isOn = () => perTab.get('verdict') !== null;
  /** @param {MatchView} match */
  const isOffered = (match) => isOpenToHelp(match) && match.you === null;

  /** @param {MatchView} match */
  function ask(match) {
    const isWanted = isOffered(match) && isOn();
    whole.ask(isWanted ? match : null);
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
      retrying(problem),
    ];
  }

  table.observers.push(ask);
  table.overlays.push(() => {
    const { analysis } = shown();
    return analysis && { marks: winningMarks(analysis) };
  });
  return (match) =>
    isOffered(match) &&
    card(
      t('coach.label'),
      checkbox(t('coach.switch'), isOn(), (on) => {
        perTab.set('verdict', on ? 'on' : null);
        ask(match);
      }),
      isOn() && verdict(match),
    );
}
