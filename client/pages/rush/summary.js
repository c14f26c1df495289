// The end of a rush: the score, the link that dares someone to beat it, and what was missed.

/** @import { Kind, Question } from '../../protocol.js' */
/** @import { Miss, Outcome } from './round.js' */
import { GAMES } from '../../games/index.js';
import { pathOf } from '../../games/line.js';
import { inTurn, t } from '../../locales/catalogue.js';
import { facts } from '../../locales/format.js';
import { mistakeWords, slipScene } from '../../panels/audience.js';
import { picture } from '../../panels/board.js';
import { leadOf, leadWords } from '../../panels/explanation.js';
import { openShare } from '../../panels/share.js';
import { createAnalyst } from '../../state/analyses.js';
import { bestRush } from '../../state/progress.js';
import { announce } from '../../ui/announce.js';
import { h } from '../../ui/dom.js';
import { button, cheer, link, loading, retrying, section } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';
import { playSound } from '../../ui/sound.js';
import { missesOf } from './round.js';

/** @type {Record<Outcome['why'], () => string>} */
const ENDINGS = {
  time: () => t('rush.time_up'),
  mistakes: () => t('rush.third_mistake'),
  all: () => t('rush.all_answered'),
  left: () => t('rush.left'),
};

/**
 * Goes to questions that are almost surely new.
 * @param {Kind} kind
 */
export function anotherRush(kind) {
  navigate(`/rush/${kind}/${100_000 + Math.floor(Math.random() * 900_000)}`);
}

/**
 * @param {Miss} miss
 * @param {AbortSignal} signal
 */
function createMiss({ place, question, move }, signal) {
  const { game, moves, winning_moves } = question;
  const played = { game, moves: [...moves, move] };
  const analyst = createAnalyst(signal);
  analyst.ask(played);
  return () => {
    const judged = analyst.analysis?.review.at(-1);
    const scene = slipScene(question, { move, best: judged?.best ?? winning_moves[0] ?? null });
    return h(
      'li.card.miss',
      null,
      h(
        'div.felt',
        { class: game.kind },
        picture({ ...scene, about: leadOf(game.kind, judged?.sentences) }),
      ),
      h(
        'div',
        null,
        h('h3.eyebrow', null, t('rush.question', { place })),
        judged
          ? [
              h('p', null, h('strong', null, mistakeWords(game.kind, judged.mistake))),
              h('p', null, leadWords(game.kind, judged.sentences, judged.reason)),
            ]
          : retrying(analyst.problem) || loading(),

        h(
          'a',
          {
            href: `#${pathOf('/analysis', question, { opening: String(moves.length) })}`,
          },
          t('puzzles.see_why'),
        ),
      ),
    );
  };
}

/**
 * @param {Outcome} outcome
 * @param {{ kind: Kind, seed: number, toBeat: number | null, questions: Question[] }} rush
 * @param {AbortSignal} signal
 */
export function createSummary(
  { answers, why: cause, bestBefore },
  { kind, seed, toBeat, questions },
  signal,
) {
  const misses = missesOf(questions, answers).map((miss) => createMiss(miss, signal));
  const score = answers.length - misses.length;
  const isRecord = score > bestBefore;
  const isCheered = toBeat === null ? isRecord : score > toBeat;
  const why = ENDINGS[cause];
  const best = () =>
    isRecord
      ? t('rush.new_best')
      : bestBefore > 0 && t('rush.best', { best: Math.max(bestBefore, bestRush(kind)) });
  const dare = () => {
    if (toBeat === null) return null;
    if (score === toBeat) return t('rush.level', { score: toBeat });
    return score > toBeat
      ? t('rush.beaten', { score: toBeat })
      : t('rush.not_beaten', { score: toBeat });
  };
  const share = () => openShare(t('rush.dare', { score }), `/rush/${kind}/${seed}/${score}`);

  playSound(isCheered ? 'won' : 'ended');
  announce(inTurn(why(), t('rush.spoken_score', { count: score }), dare(), best()));
  /**
   * Not a button, which the last answer's key would press.
   * @param {HTMLElement} element
   * @param {boolean} isNew
   */
  function drawn(element, isNew) {
    if (!isNew) return;
    scrollTo(0, 0);
    element.focus({ preventScroll: true });
  }

  return () => [
    h(
      'section.felt.rush-result',
      { class: kind, 'aria-label': t('result.label'), tabindex: -1, drawn },
      isCheered && cheer(),
      h('h1.eyebrow', null, facts(t('rush.title'), GAMES[kind].name())),
      h('p.final-score', null, score),
      h('p', null, inTurn(why(), dare()), ' ', h('strong', null, best())),
      h(
        'div.row',
        null,
        button(t('rush.again'), () => anotherRush(kind), { look: 'primary', icon: 'bolt' }),
        score > 0
          ? button(t('rush.share', { score }), share, { icon: 'link' })
          : link(t('lesson.link'), `/learn/${kind}`, { icon: 'book' }),
      ),
    ),
    misses.length > 0 &&
      section(
        t('rush.missed'),
        h('span.hint', null, t('rush.missed_key')),
        h(
          'ul.misses',
          null,
          misses.map((miss) => miss()),
        ),
      ),
  ];
}
