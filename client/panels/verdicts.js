// How the solver's verdicts are drawn: on a board, beside a move, and along a whole match.

/** @import { Analysis, Game, MatchView, Move, ReviewedMove, Verdict } from '../protocol.js' */
/** @import { Child } from '../ui/dom.js' */
/** @import { IconName } from '../ui/icons.js' */
import { GAMES, rulesOf } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { h } from '../ui/dom.js';
import { icon, token } from '../ui/icons.js';
import { explanation } from './explanation.js';

/** @type {Record<Verdict, [() => string, IconName]>} */
const VERDICTS = {
  forced: [() => t('verdict.forced'), 'forward'],
  kept_the_win: [() => t('verdict.kept_the_win'), 'check'],
  gave_it_away: [() => t('verdict.gave_it_away'), 'close'],
  already_lost: [() => t('verdict.already_lost'), 'minus'],
};

/** @param {Verdict} verdict */
export function verdictBadge(verdict) {
  if (!(verdict in VERDICTS)) return null;
  const [words, name] = VERDICTS[verdict];
  return h('span.verdict', { class: verdict, 'data-shows': 'verdicts' }, icon(name), words());
}

/** @param {Analysis} analysis */
export function winningMarks({ winning_moves }) {
  return winning_moves.map((move) => ({ move, wins: true }));
}

/**
 * A tick or a cross for each legal move that the board can show.
 * @param {Game} game
 * @param {Analysis} analysis
 * @returns {{ move: Move, wins: boolean }[]}
 */
export function allMarks(game, analysis) {
  const { toNumber } = rulesOf(game);
  const winning = new Set(analysis.winning_moves.map(toNumber));
  const legal = GAMES[game.kind].reasons.markable(game, analysis);
  const losing = legal.filter((move) => !winning.has(toNumber(move)));
  return [...losing.map((move) => ({ move, wins: false })), ...winningMarks(analysis)];
}

/** @param {Analysis} analysis */
export function explanationOf({ reasons, sentences, explanation: english }) {
  return explanation(reasons.kind, sentences, english);
}

/** @param {Analysis} analysis */
export function reasonsFigure({ reasons, turn }) {
  return turn !== null && GAMES[reasons.kind].reasons.figure(reasons);
}

/**
 * Such as "2 of 9 moves win."
 * @param {Analysis} analysis
 */
export function tally({ winning_moves: { length: wins }, choices }) {
  if (wins === 0) return t('verdict.all_lose', { count: choices });
  if (wins === choices) return t('verdict.all_win', { count: choices });
  return t('verdict.some_win', { count: wins, choices });
}

/**
 * The stretches of a line during which one seat held the win. Place 0 is before its first move.
 * @param {ReviewedMove[]} review
 */
function holdings(review) {
  const holders = [review[0]?.winner_before ?? 0, ...review.map((move) => move.winner_after)];
  const changes = holders.flatMap((seat, from) =>
    seat === holders[from - 1] ? [] : [{ seat, from }],
  );
  return changes.map((run, index) => ({ ...run, to: changes[index + 1]?.from ?? holders.length }));
}

/**
 * Who held the win after each move: a lane for each seat. It is a pointer's short cut to the moves,
 * which the move list offers to a keyboard.
 * @param {ReviewedMove[]} moves
 * @param {{ names: string[], opening: number, shown: number | null, goTo: (ply: number) => void }} options
 * @returns {Child}
 */
export function winStrip(moves, { names, opening, shown, goTo }) {
  const review = moves.slice(opening);
  if (review.length === 0) return null;
  const places = review.length + 1;
  const share = (/** @type {number} */ count) => `${(100 * count) / places}%`;
  const runs = holdings(review);
  const story = runs.reduce((before, { seat, from }) => {
    const name = names[seat] ?? '';
    return from === 0
      ? t('strip.from_the_start', { name })
      : t('strip.then', { before, name, ply: opening + from });
  }, '');
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    const { left, width } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const place = Math.floor(((event.clientX - left) / width) * places);
    goTo(opening + Math.max(0, Math.min(places - 1, place)));
  };
  return h(
    'div.win-strip',
    { role: 'img', 'aria-label': t('strip.label', { story }) },
    h(
      'div.holders',
      null,
      names.map((name, seat) => h('p', null, token(seat), h('span', null, name))),
    ),
    h(
      'div.lanes',
      { onclick },
      shown !== null &&
        shown >= opening &&
        h('i.here', { style: { left: share(shown - opening), width: share(1) } }),
      runs.map(({ seat, from, to }) =>
        h('i.held', {
          class: `seat-${seat}`,
          style: { left: share(from), width: share(to - from) },
        }),
      ),
      runs
        .slice(1)
        .map(({ seat, from }) =>
          h(
            'i.slip',
            { class: `seat-${1 - seat}`, style: { left: share(from + 0.5) } },
            icon('close'),
          ),
        ),
    ),
  );
}

/**
 * The number of the last move that gave the win away. Opening moves were nobody's choice.
 * @param {MatchView} match
 * @param {Analysis} analysis
 */
export function turningPoint({ opening }, { last_giveaway }) {
  return last_giveaway !== null && last_giveaway >= opening ? last_giveaway + 1 : null;
}
