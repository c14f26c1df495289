// The solver during a match: hints against a bot, and the verdict for spectators who ask.

/** @import { MatchView } from '../protocol.js' */
/** @import { Panel } from '../match/table.js' */
import { perTab } from '../state/storage.js';
import { h } from '../ui/dom.js';
import { checkbox } from '../ui/forms.js';
import { token } from '../ui/icons.js';
import { nameOf } from '../ui/players.js';
import { createAnalyst } from './analyst.js';
import { panel } from './desk.js';
import { createHints } from './hints.js';
import { NEVER_CHOOSES } from './levels.js';
import { upTo } from './line.js';
import { tally, winningMarks, winStrip } from './verdicts.js';

/**
 * The level of the bot that the reader plays, if they play one.
 * @param {MatchView} match
 */
export function opposingBot({ you, seats }) {
  return you === null ? undefined : seats[1 - you]?.bot;
}

/** @param {MatchView} match */
const isOpenToHelp = ({ status, rated }) => status === 'playing' && !rated;

/** @type {Panel} */
export function hintsPanel(table) {
  const hints = createHints();
  const analyst = createAnalyst();
  /** @param {MatchView} match */
  const isOffered = (match) => isOpenToHelp(match) && opposingBot(match) !== undefined;
  /** @param {MatchView} match */
  const toAdvise = (match) =>
    match.turn === match.you && table.cursor === null && !table.followed.pending ? match : null;

  /**
   * A player whose every move is forced deserves to know why, once they have made one.
   * @param {MatchView} match
   */
  function isHelpless(match) {
    if (match.game.kind !== 'euclid' || opposingBot(match) !== 'perfect') return false;
    if (match.ply - match.opening < 2) return false;
    const { analysis } = analyst(upTo(match, match.opening));
    return analysis !== null && analysis.winner !== match.you;
  }

  table.overlays.push((_, match) => (isOffered(match) ? hints.scene(toAdvise(match)) : null));
  return (match) =>
    isOffered(match) && [
      hints.draw(toAdvise(match)),
      isHelpless(match) &&
        h('p.hint', null, `${NEVER_CHOOSES} A rematch gives you the other seat.`),
    ];
}

/** @type {Panel} */
export function verdictPanel(table) {
  const analyst = createAnalyst();
  const historian = createAnalyst();
  const isOn = () => perTab.get('verdict') !== null;
  /** @param {MatchView} match */
  const isOffered = (match) => isOpenToHelp(match) && match.you === null;
  /** @param {MatchView} match */
  const study = (match) =>
    table.cursor === null ? historian(match) : analyst(upTo(match, table.cursor));

  /** @param {MatchView} match */
  function verdict(match) {
    const { latest, problem } = study(match);
    const names = [nameOf(match, 0), nameOf(match, 1)];
    const review = historian(match).latest?.review ?? [];
    return [
      latest &&
        h(
          'div',
          null,
          h(
            'p.ruling',
            null,
            token(latest.winner),
            h('span', null, `${names[latest.winner]} holds the win`),
          ),
          h('p.hint', null, `${names[latest.turn ?? 0]} to move. ${tally(latest)}`),
        ),
      winStrip(review, { names, shown: table.cursor, goTo: table.goTo }),
      problem,
    ];
  }

  table.overlays.push((_, match) => {
    const analysis = isOffered(match) && isOn() && study(match).analysis;
    return analysis ? { marks: winningMarks(analysis) } : null;
  });
  return (match) =>
    isOffered(match) &&
    panel(
      'Verdict',
      checkbox('Show who wins, and how', isOn(), (on) => perTab.set('verdict', on ? 'on' : null)),
      isOn() && verdict(match),
    );
}
