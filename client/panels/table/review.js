// The review of a finished match. While it is open, the board shows each move as the choice it was:
// the position before it, with the move in gold and the winning moves ticked.

/** @import { Analysis, MatchView, ReviewedMove } from '../../protocol.js' */
/** @import { Panel } from './index.js' */
import { GAMES, rulesOf } from '../../games/index.js';
import { moverOf, openingQuery, pathOf, upTo } from '../../games/line.js';
import { inTurn, sentenceGap, t } from '../../locales/catalogue.js';
import { createAnalyst } from '../../state/analyses.js';
import { isBetweenLegs, isSecret } from '../../state/duels.js';
import { startMatch } from '../../state/starting.js';
import { h } from '../../ui/dom.js';
import { token } from '../../ui/icons.js';
import { button, iconButton, link, loading, retrying } from '../../ui/parts.js';
import { explanation, leadOf } from '../explanation.js';
import { isRungRetry, noteRungRetry } from '../ladder.js';
import { noChoiceWarning, usualLevel } from '../levels.js';
import { nameAt } from '../players.js';
import {
  explanationOf,
  reasonsFigure,
  turningPoint,
  verdictBadge,
  winningMarks,
  winStrip,
} from '../verdicts.js';
import { withheld } from '../withheld.js';
import { opposingBot, rematchSwapsSeats } from './coach.js';

/**
 * A duel's players get its reviews at its end.
 * @param {MatchView} match
 */
function hasReview(match) {
  const { result, seats, ply, opening } = match;
  if (!result || seats.includes(null) || isSecret(match)) return false;
  if (isBetweenLegs(match) && match.you !== null) return false;
  return ply > opening || result.winner !== null;
}

/** @param {MatchView} match */
function otherLegLink({ duel }) {
  if (!duel) return null;
  const leg = duel.leg === 1 ? 2 : 1;
  const other = duel.legs[leg - 1];
  return other && link(t('review.other_leg', { leg }), `/match/${other.match}`);
}

/**
 * How many moves are on the board while move `ply` is reviewed. An opening move was nobody's
 * choice, so it is not judged, and the board shows what it left.
 * @param {MatchView} match
 * @param {number} ply
 */
const movesBefore = ({ opening }, ply) => (ply > opening ? ply - 1 : ply);

/**
 * Plays on from a position of a match. After a rung, that too leads back to the ladder.
 * @param {MatchView} match
 * @param {Parameters<typeof startMatch>[0]} setup
 */
async function retry(match, setup) {
  const id = await startMatch({ ...setup, private: match.private });
  if (id && (match.rung || isRungRetry(match))) noteRungRetry(id);
}

/**
 * The way to replay the position after `ply` moves. A task is tried only from its start.
 * @param {MatchView} match
 * @param {number} ply
 * @param {string} label
 */
function replayButton(match, ply, label) {
  if (match.attempt) return null;
  const line = upTo(match, ply);
  if (moverOf(line) !== match.you)
    return link(t('review.play_from_here'), pathOf('/play', line), { icon: 'bot' });
  const setup = { ...line, seat: match.you, bot: opposingBot(match) ?? usualLevel() };
  return button(label, () => retry(match, setup), {
    key: 'retry',
    icon: 'undo',
  });
}

/**
 * What a match without a turning point came down to.
 * @param {MatchView} match
 * @param {Analysis} analysis
 */
function noSlip(match, { winner }) {
  if (match.you === winner) return t('review.you_never_slipped');
  const held = t('review.never_slipped', { name: nameAt(match, winner) });
  if (match.you === null) return held;
  const why = noChoiceWarning(match.game.kind, opposingBot(match)) ?? t('review.no_move_could_win');
  return inTurn(held, why, rematchSwapsSeats(match) && t('review.rematch_swaps'));
}

/**
 * The reasons use ideas that a first match has not taught.
 * @param {MatchView} match
 */
function lessonOffer({ game: { kind } }) {
  const lesson = h('a', { href: `#/learn/${kind}` }, t('review.take_the_lesson'));
  return h('p.hint', null, GAMES[kind].reasons.lessonPrompt(), sentenceGap(), lesson);
}

/** @type {Panel} */
export function reviewPanel(table) {
  const whole = createAnalyst(table.signal);
  const shown = createAnalyst(table.signal);
  let showsNumbers = false;

  /**
   * @param {MatchView} match
   * @param {number} ply
   */
  const playedAt = ({ opening }, ply) => (ply > opening ? whole.analysis?.review[ply - 1] : null);

  table.observers.push((match) => {
    if (!hasReview(match)) return;
    whole.ask(match);
    shown.ask(table.cursor === null ? null : upTo(match, movesBefore(match, table.cursor)));
  });

  table.note = (ply, match) => {
    const move = playedAt(match, ply);
    return move && verdictBadge(move.verdict);
  };

  table.overlays.push((_, match) => {
    if (table.cursor === null || !hasReview(match)) return null;
    const { analysis } = shown;
    const played = playedAt(match, table.cursor);
    const slip =
      played && played.winner_after !== played.seat ? [{ move: played.move, wins: false }] : [];
    return {
      ...(played && {
        ...table.steps[table.cursor - 1],
        turn: played.seat,
        preview: played.move,
      }),
      about: leadOf(match.game.kind, (played ?? analysis)?.sentences),
      reasons: showsNumbers ? analysis?.reasons : undefined,
      marks: [...(analysis ? winningMarks(analysis) : []), ...slip],
    };
  });

  /**
   * @param {MatchView} match
   * @param {number} ply
   */
  function open(match, ply) {
    table.setCursor(ply > match.ply ? null : ply);
  }

  /**
   * @param {MatchView} match
   * @param {number} ply
   * @param {ReviewedMove} move
   */
  function judged(match, ply, { seat, verdict, reason, sentences }) {
    const last = table.steps[ply]?.last;
    const said = last && rulesOf(match.game).describeMove(last.before, last.move);
    const played = seat === match.you ? said?.yours() : said?.by(nameAt(match, seat));
    return h(
      'div.judged',
      { 'aria-live': 'polite', 'aria-atomic': true },
      h('p.ruling', null, token(seat), t('review.move', { ply }), verdictBadge(verdict)),
      h('p.hint', null, played),
      explanation(match.game.kind, sentences, reason),
    );
  }

  /**
   * @param {MatchView} match
   * @param {Analysis} analysis
   */
  function summary(match, analysis) {
    const ply = turningPoint(match, analysis);
    const slip = ply !== null && analysis.review[ply - 1];
    const wasWinning = analysis.turn !== null && analysis.winner !== match.result?.winner;
    const first = ply ?? Math.min(match.ply, match.opening + 1);
    /** @param {MouseEvent} event */
    const begin = (event) => {
      open(match, first);
      // This button is about to go, and on a phone the board may be out of sight.
      const card = /** @type {Element} */ (event.currentTarget).closest('section');
      card?.focus({ preventScroll: true });
      card?.closest('.match')?.querySelector('.stage')?.scrollIntoView({ block: 'nearest' });
    };
    const resumed = {
      ...upTo(match, match.ply),
      seat: analysis.winner,
      bot: opposingBot(match) ?? usualLevel(),
    };
    return [
      wasWinning &&
        h(
          'p',
          null,
          analysis.winner === match.you
            ? t('review.you_were_winning')
            : t('review.was_winning', { name: nameAt(match, analysis.winner) }),
        ),
      slip ? judged(match, first, slip) : !wasWinning && h('p', null, noSlip(match, analysis)),
      h(
        'div.row',
        null,
        button(slip ? t('review.show_move', { ply: first }) : t('review.step_through'), begin, {
          icon: 'eye',
        }),
        slip && slip.seat === match.you && replayButton(match, first - 1, t('review.try_again')),
        wasWinning &&
          analysis.winner === match.you &&
          !match.attempt &&
          button(t('review.play_it_out'), () => retry(match, resumed), { icon: 'bot' }),
      ),
      slip && lessonOffer(match),
    ];
  }

  /**
   * @param {MatchView} match
   * @param {number} ply
   */
  function detail(match, ply) {
    const { analysis, latest, problem } = shown;
    const move = playedAt(match, ply);
    /** @param {{ target: HTMLDetailsElement }} event */
    const ontoggle = ({ target }) => {
      showsNumbers = target.open;
    };
    return [
      move
        ? judged(match, ply, move)
        : h(
            'div.judged',
            null,
            h('p.ruling', null, t('review.start')),
            analysis && explanationOf(analysis),
          ),
      !match.attempt &&
        h('div.row', null, replayButton(match, movesBefore(match, ply), t('review.try_from_here'))),
      h(
        'details',
        { open: showsNumbers, ontoggle },
        h('summary', null, t('review.numbers')),
        latest && h('div.working', null, move && explanationOf(latest), reasonsFigure(latest)),
      ),
      retrying(problem),
    ];
  }

  /**
   * @param {MatchView} match
   * @param {number} ply
   */
  function steppers(match, ply) {
    return [
      iconButton('back', t('review.previous'), () => open(match, ply - 1), ply <= match.opening),
      iconButton('forward', t('review.next'), () => open(match, ply + 1)),
      iconButton('close', t('review.close'), () => open(match, match.ply + 1)),
    ];
  }

  return (match) => {
    if (!hasReview(match)) return null;
    const { analysis, problem } = whole;
    const { cursor } = table;
    const at = cursor === null ? match.ply : movesBefore(match, cursor);
    const { opening } = match;
    const names = [0, 1].map((seat) => (seat === match.you ? t('seat.you') : nameAt(match, seat)));
    return h(
      'section.card.review',
      {
        'aria-label': t('review.title'),
        tabindex: -1,
        class: { open: cursor !== null },
        'data-shows': cursor === null ? 'review' : 'review open-review',
      },
      h(
        'div.card-head',
        null,
        h('h2', null, match.duel ? t('review.of_leg', { leg: match.duel.leg }) : t('review.title')),
        link(
          t('review.analyse'),
          pathOf('/analysis', match, { ...openingQuery(opening), at: String(at) }),
          { look: 'quiet' },
        ),
        cursor !== null && steppers(match, cursor),
      ),
      h(
        'div.panel',
        null,
        analysis
          ? [
              winStrip(analysis.review, {
                names,
                opening,
                shown: cursor,
                goTo: (ply) => open(match, ply),
              }),
              cursor === null ? summary(match, analysis) : detail(match, cursor),
            ]
          : withheld() || retrying(problem) || loading(),
        otherLegLink(match),
      ),
    );
  };
}
