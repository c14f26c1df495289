// Rush: as many questions as possible in three minutes. They all come at once, with their answers,
// so there is no waiting between them.

/** @import { Kind, Move, Rush } from '../../protocol.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { Page } from '../../ui/router.js' */
/** @import { Outcome, Round } from './round.js' */
import { GAMES, rulesOf } from '../../games/index.js';
import { moverOf } from '../../games/line.js';
import { inTurn, t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { api } from '../../net/api.js';
import { createBoard } from '../../panels/board.js';
import { boardPage, boardTitle } from '../../panels/board-page.js';
import { brokenLink, deadEnd } from '../../panels/dead-end.js';
import { minutesAndSeconds, nextTick } from '../../panels/table/clocks.js';
import { withheldPage } from '../../panels/withheld.js';
import { fetched } from '../../state/loading.js';
import { bestRush, handInRush, readProgress } from '../../state/progress.js';
import { announce } from '../../ui/announce.js';
import { addStylesheet, h, part, redraw } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { button, link } from '../../ui/parts.js';
import { playSound } from '../../ui/sound.js';
import { isSeed, kindPage } from '../address.js';
import { beginRound, MOST_MISTAKES, RUSH_MS } from './round.js';
import { anotherRush, createSummary } from './summary.js';

await addStylesheet(new URL('../../styles/rush.css', import.meta.url));

const LOW_MS = 15_000;

/** @param {Round | null} round */
function tally(round) {
  const [score, missed] = [round?.score() ?? 0, round?.missed.length ?? 0];
  const clock = () => {
    const leftMs = round?.leftMs() ?? RUSH_MS;
    return h(
      'span.clock.running',
      { role: 'timer', class: { low: leftMs < LOW_MS }, staleIn: round && nextTick(leftMs, 1000) },
      minutesAndSeconds(leftMs),
    );
  };
  return h(
    'div.rush-tally',
    null,
    h(
      'p.rush-score',
      null,
      h('span.eyebrow', null, t('rush.score')),
      ' ',
      h('strong', { key: score }, score),
    ),
    h(
      'p.strikes',
      { role: 'img', 'aria-label': t('rush.mistakes', { count: missed, most: MOST_MISTAKES }) },
      Array.from({ length: MOST_MISTAKES }, (_, index) =>
        h('span', { class: { used: index < missed } }, index < missed && icon('close')),
      ),
    ),
    part(clock),
  );
}

/**
 * @param {Page} page
 * @param {Kind} kind
 * @param {Rush} rush
 * @param {boolean} isToday
 */
function rushPage(page, kind, { seed, questions }, isToday) {
  const toBeat = page.params.score ? Number(page.params.score) : null;
  const board = createBoard();
  const title = () => (isToday ? t('rush.today') : t('rush.title'));
  /** @type {Round | null} */
  let round = null;
  /** @type {(() => Child) | null} */
  let summary = null;
  page.holdsWork = true;

  /** @param {Outcome} outcome */
  function sumUp(outcome) {
    summary = createSummary(outcome, { kind, seed, toBeat, questions }, page.signal);
  }
  // It is kept with this place in the history, for a reload or the way back.
  if (history.state?.rush?.seed === seed) sumUp(history.state.rush);

  /** @param {Outcome['why']} why */
  function end(why) {
    if (!round) return;
    const { answers } = round;
    const outcome = { seed, answers, why, bestBefore: bestRush(kind) };
    if (round.score() > 0) handInRush({ game: { kind }, seed, answers }, round.score());
    if (page.signal.aborted) return;
    history.replaceState({ ...history.state, rush: outcome }, '');
    sumUp(outcome);
    redraw();
  }
  // What was scored before leaving still counts.
  page.signal.addEventListener('abort', () => round?.end('left'));
  addEventListener('pagehide', () => round?.end('left'), { signal: page.signal });

  function ask() {
    const question = round?.question();
    if (question) announce(rulesOf(question.game).describe(question.position));
  }

  function start() {
    round = beginRound(questions, end);
    playSound('start');
    ask();
    redraw();
    // Once the board is drawn, so that keys work at once.
    queueMicrotask(() =>
      /** @type {HTMLElement | null} */ (document.querySelector('.surface'))?.focus({
        preventScroll: true,
      }),
    );
  }

  /** @param {Move} move */
  function answer(move) {
    round?.answer(move);
    if (!round || round.isOver) return;
    playSound(round.wasRight() ? 'turn' : 'ended');
    announce(round.wasRight() ? t('rush.right') : t('rush.wrong'));
    ask();
  }

  const intro = () =>
    h(
      'div.rush-intro',
      null,
      icon('bolt'),
      h('h2', null, toBeat === null ? t('rush.task') : t('rush.dare', { score: toBeat })),
      h('p', null, inTurn(toBeat !== null && t('rush.same_questions'), t('rush.rules'))),
      button(t('rush.start'), start, { look: 'primary' }),
      bestRush(kind) > 0 && h('p', null, t('rush.best', { best: bestRush(kind) })),
    );

  /** @param {Round} round */
  function felt(round) {
    const question = round.question();
    const count = round.answers.length;
    return (
      question && [
        count > 0 && h('div.flash', { key: count, class: round.wasRight() ? 'right' : 'wrong' }),
        board({
          game: question.game,
          position: question.position,
          turn: moverOf(question),
          onMove: answer,
        }),
      ]
    );
  }

  return () => {
    page.title = facts(title(), GAMES[kind].name());
    if (summary) return summary();
    const byTouch = matchMedia('(pointer: coarse)').matches;
    return boardPage(kind, {
      isMyTurn: round !== null,
      head: [
        boardTitle(
          title(),
          facts(GAMES[kind].name(), toBeat !== null && t('rush.to_beat', { score: toBeat })),
        ),
        tally(round),
      ],
      felt: round ? felt(round) : intro(),
      side: [
        h(
          'p.hint',
          null,
          inTurn(GAMES[kind].rule(), GAMES[kind].howToMove(byTouch), !byTouch && t('board.keys')),
        ),
        !round &&
          h(
            'div.row.actions',
            null,
            button(t('rush.other_questions'), () => anotherRush(kind), {
              look: 'quiet',
              icon: 'rematch',
            }),
            link(t('lesson.link'), `/learn/${kind}`, { look: 'quiet', icon: 'book' }),
          ),
      ],
    });
  };
}

export default kindPage((page, kind) => {
  const { seed, score = '0' } = page.params;
  if ((seed && !isSeed(seed)) || !/^\d{1,3}$/.test(score))
    return brokenLink(page, t('link.incomplete'));
  const ready = fetched(async () => {
    // It has the day's seed, and the score to beat.
    const own = readProgress();
    const wanted = seed ?? (await own).daily.seed;
    /** @type {Rush} */
    const rush = await api(`rush/${kind}?seed=${wanted}`);
    return rushPage(page, kind, rush, rush.seed === (await own).daily.seed);
  }, page.signal);
  return () =>
    withheldPage() ||
    ready(
      (draw) => draw(),
      (problem) => deadEnd(t('rush.not_loaded'), problem),
    );
});
