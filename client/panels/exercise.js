// A won position, played to the end against the solver's best resistance. It is no match: a move
// that gives the win away is explained and taken back.

/** @import { Analysis, Move, Seat } from '../protocol.js' */
/** @import { Line, Scene } from '../games/interface.js' */
/** @import { Child } from '../ui/dom.js' */
import { GAMES, rulesOf } from '../games/index.js';
import { endOf, FORCED_PAUSE_MS, moverOf, upTo } from '../games/line.js';
import { fromServer, inTurn, sentenceGap, t } from '../locales/catalogue.js';
import { createAnalyst } from '../state/analyses.js';
import { announce } from '../ui/announce.js';
import { h, redraw } from '../ui/dom.js';
import { button, card, cheer, retrying } from '../ui/parts.js';
import { playSound } from '../ui/sound.js';
import { banner } from './banner.js';
import { createBoard } from './board.js';
import { inWords, sentenceList } from './explanation.js';
import { createHints } from './hints.js';
import { reasonsFigure, winningMarks } from './verdicts.js';

const BOT_PAUSE_MS = 700;

/**
 * @typedef {object} Task
 * @property {Line} line
 * @property {Seat} seat The learner's, which wins.
 * @property {AbortSignal} signal
 * @property {boolean} [playsForced] Has the learner's forced moves play themselves.
 * @property {() => string | undefined} [fault] Why wrong moves fail, in place of the solver's account.
 * @property {(line: Line) => void} [onChange] Called with each line that reaches the board.
 * @property {(go: { moves: Move[], hints: number[] }, isSolved: boolean) => void} onGo Called at a
 *   hint, a slip and the win, with what there is to hand in.
 * @property {() => boolean} [hintsAreOff]
 */

/** @param {Task} task */
export function createExercise(task) {
  const { line: first, seat, signal, playsForced, onChange, onGo, hintsAreOff } = task;
  const fault = () => task.fault?.();
  const { game } = first;
  const rules = rulesOf(game);
  const board = createBoard();
  const hints = createHints(signal, { skipped: 1, onHelp: noteHelp, areOff: hintsAreOff });
  const judge = createAnalyst(signal, respond);
  let line = first;
  /** @type {'choosing' | 'waiting' | 'slipped' | 'solved'} */
  let phase = 'choosing';
  /** The plies at which help was taken. @type {Set<number>} */
  const helped = new Set();

  /** @param {Line} played */
  function report({ moves }) {
    onGo({ moves: moves.slice(first.moves.length), hints: [...helped] }, phase === 'solved');
  }

  /** @param {Line} at */
  function noteHelp(at) {
    if (helped.has(at.moves.length)) return;
    helped.add(at.moves.length);
    report(at);
  }

  /** @param {Line} next */
  function show(next) {
    line = next;
    onChange?.(line);
  }

  /**
   * Plays a move, and gives its sentences.
   * @param {Move} move
   */
  function advance(move) {
    const said = rules.describeMove(endOf(line).position, move);
    show({ game, moves: [...line.moves, move] });
    return said;
  }

  /** @param {Analysis} analysis */
  function botsWin({ explanation, sentences }) {
    const aboutTheBot = {
      'explain.mover_wins': () => t('exercise.bot_wins'),
      ...GAMES[game.kind].reasons.aboutTheBot,
    };
    return [t('exercise.bots_move'), ...inWords(sentences, explanation, aboutTheBot)];
  }

  /**
   * In short, and without the answer, which is the rest of what the solver says of the move.
   * @param {Analysis} analysis
   */
  function whyItLoses({ review }) {
    if (!fault())
      return fromServer(review.at(-1)?.sentences.slice(0, 1), t('exercise.bot_can_win'));
    // A lesson's words are about its idea, which is no help with a finish that was overlooked.
    const best = review.at(-1)?.best;
    const before = upTo(line, line.moves.length - 1);
    const couldEnd = best && rules.isOver(endOf({ game, moves: [...before.moves, best] }).position);
    const isOpening = before.moves.length === first.moves.length;
    return couldEnd && !isOpening ? t('exercise.missed_the_end') : fault();
  }

  /** @param {Analysis} analysis */
  function respond(analysis) {
    if (analysis.winner !== seat) {
      phase = 'slipped';
      playSound('ended');
      announce(inTurn(t('exercise.spoken_slip'), whyItLoses(analysis)));
      return report(line);
    }
    if (!analysis.hints) {
      phase = 'solved';
      playSound('won');
      announce(t('exercise.spoken_solved'));
      return report(line);
    }
    setTimeout(reply, BOT_PAUSE_MS, analysis.hints.move);
  }

  /** @param {Move} move */
  function reply(move) {
    if (signal.aborted) return;
    announce(advance(move).by(t('exercise.the_bot')));
    phase = 'choosing';
    playSound('turn');
    announce(inTurn(t('spoken.your_turn'), rules.describe(endOf(line).position)));
    const [before, only] = [line, forcedMove()];
    if (!only) return;
    setTimeout(() => {
      if (line === before && !signal.aborted) play(only);
      redraw();
    }, FORCED_PAUSE_MS);
  }

  function forcedMove() {
    return playsForced && phase === 'choosing' ? rules.onlyMove(endOf(line).position) : null;
  }

  function handOver() {
    phase = 'waiting';
    judge.ask(line);
  }

  /** @param {Move} move */
  function play(move) {
    announce(advance(move).yours());
    playSound('move');
    handOver();
  }

  function takeBack() {
    show(upTo(line, line.moves.length - 1));
    phase = 'choosing';
    judge.ask(null);
    /** @type {HTMLElement | null} */ (document.querySelector('.surface'))?.focus({
      preventScroll: true,
    });
  }

  /** @returns {[string, string]} */
  function statusWords() {
    if (phase === 'solved') return [t('exercise.solved'), t('result.you_moved_last')];
    if (phase === 'slipped') return [t('exercise.not_that_one'), t('exercise.bot_can_win')];
    const verdict =
      line === first
        ? null
        : judge.analysis?.review.findLast((move) => move.seat === seat)?.verdict;
    const praise = verdict === 'kept_the_win' ? t('exercise.good_move') : null;
    if (phase === 'waiting')
      return [t('exercise.bot_to_move'), praise ?? t('exercise.bot_defends')];
    return [t('status.your_turn'), praise ?? t('exercise.find_the_move')];
  }

  const isPlaying = () => phase === 'choosing' || phase === 'waiting';
  const toAdvise = () => (phase === 'choosing' ? line : null);
  if (moverOf(line) !== seat) handOver();

  return {
    line: () => line,
    isMyTurn: () => phase === 'choosing',
    isSolved: () => phase === 'solved',

    status() {
      const [headline, detail] = statusWords();
      return h(
        'div.status',
        { class: { mine: phase === 'choosing' } },
        h('p.headline', null, headline),
        h('p.detail', null, detail),
      );
    },

    /**
     * @param {{ detail: Child, actions: Child }} success What the felt offers once it is solved.
     * @param {Partial<Scene>} [extra]
     */
    felt(success, extra) {
      const judged = judge.analysis;
      const slipped = phase === 'slipped' ? judged : null;
      const refutation = slipped?.hints && {
        marks: winningMarks(slipped),
        preview: slipped.hints.move,
        ...(!fault() && { about: slipped.review.at(-1)?.sentences[0], reasons: slipped.reasons }),
      };
      return [
        board({
          game,
          ...endOf(line),
          turn: moverOf(line),
          seated: isPlaying(),
          isSelfPlaying: Boolean(forcedMove()),
          onMove: phase === 'choosing' ? play : null,
          ...extra,
          ...hints.scene(toAdvise()),
          ...refutation,
        }),
        slipped &&
          banner(
            t('exercise.that_loses'),
            [h('span.why', null, whyItLoses(slipped)), sentenceGap(), t('exercise.reply_in_gold')],
            button(t('exercise.try_again'), takeBack, { look: 'primary', icon: 'undo' }),
          ),
        phase === 'solved' && [
          cheer(),
          banner(t('exercise.solved'), success.detail, success.actions),
        ],
      ];
    },

    hints: () => isPlaying() && [hints.draw(toAdvise()), retrying(judge.problem)],

    /** What lies behind the reason on the felt. A lesson's own words need nothing more. */
    slip() {
      const judged = judge.analysis;
      if (phase !== 'slipped' || !judged || fault()) return null;
      const move = judged.review.at(-1);
      /** @param {{ target: HTMLDetailsElement }} event */
      const ontoggle = ({ target }) => target.open && noteHelp(upTo(line, line.moves.length - 1));
      return card(
        t('exercise.why_it_loses'),
        h('h2', null, t('exercise.why_it_loses')),
        reasonsFigure(judged),
        h(
          'details',
          null,
          h('summary', null, t('explanation.in_full')),
          sentenceList(botsWin(judged)),
        ),
        move &&
          !hintsAreOff?.() &&
          h(
            'details',
            { ontoggle },
            h('summary', null, t('exercise.show_the_answer')),
            h('p.working', null, fromServer(move.sentences.slice(1), move.reason)),
          ),
      );
    },
  };
}
