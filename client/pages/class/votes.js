// A question on the projector: how many have answered, then the votes, and only then the answer.
// It names nobody.

/** @import { ClassView, Kind, QuestionView, Vote } from '../../protocol.js' */
/** @import { Scene } from '../../games/interface.js' */
import { GAMES, rulesOf } from '../../games/index.js';
import { endOf, moverOf } from '../../games/line.js';
import { t } from '../../locales/catalogue.js';
import { facts, isolated, number } from '../../locales/format.js';
import { ask, nextDecision } from '../../panels/ask.js';
import { picture } from '../../panels/board.js';
import { explanation, leadOf } from '../../panels/explanation.js';
import { createAnalyst, lineKey } from '../../state/analyses.js';
import { notify, notifyFailure } from '../../ui/announce.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { button } from '../../ui/parts.js';
import { change } from './parts.js';

await addStylesheet(new URL('../../styles/class-question.css', import.meta.url));

const MOST_LISTED = 4;
/** It is scaled up, so the narrower it is drawn the larger its numbers are. */
const PROJECTED_WIDTH = 380;

/** @param {Vote[]} votes */
const total = (votes) => votes.reduce((sum, { count }) => sum + count, 0);

/**
 * The votes, and once it is revealed the winning moves, even one that nobody chose.
 * @param {QuestionView} question
 * @returns {NonNullable<Scene['marks']>}
 */
export function voteMarks({ game, stage, votes = [], winning_moves }) {
  const { toNumber } = rulesOf(game);
  const unchosen = winning_moves.filter(
    (move) => !votes.some((vote) => toNumber(vote.move) === toNumber(move)),
  );
  return [
    ...unchosen.map((move) => ({ move, wins: true })),
    // The commonest is drawn last, and so is never covered.
    ...votes.map((vote) => ({ ...vote, wins: stage === 'revealed' ? vote.wins : null })).reverse(),
  ];
}

/** @param {QuestionView} question */
function bars({ game, position, moves, stage, votes = [], earlier, answered }) {
  const rules = rulesOf(game);
  /** @param {Vote} vote */
  function bar({ move, count, wins }) {
    const before =
      earlier.find((each) => rules.toNumber(each.move) === rules.toNumber(move))?.count ?? 0;
    const isTold = stage === 'revealed';
    return h(
      'li',
      { key: rules.toNumber(move), class: { wins: isTold && wins, loses: isTold && !wins } },
      h(
        'div.felt',
        { class: game.kind, 'aria-hidden': true },
        picture({ game, position, preview: move, turn: moverOf({ game, moves }) }),
      ),
      h(
        'div',
        null,
        h(
          'p',
          null,
          rules.notation(position, move),
          isTold &&
            h(
              'b',
              null,
              icon(wins ? 'check' : 'close'),
              wins ? t('question.wins') : t('question.loses'),
            ),
        ),
        h('div.bar', { style: { '--share': count / (answered || 1) } }),
      ),
      h(
        'p.count',
        null,
        h('strong', null, number(count)),
        earlier.length > 0 && h('span.hint', null, t('question.was', { before })),
      ),
    );
  }
  // However few found it, a winning move is listed.
  const best = stage === 'revealed' ? votes.find(({ wins }) => wins) : undefined;
  const listed = votes.filter((vote, place) => place < MOST_LISTED || vote === best);
  const others = total(votes) - total(listed);
  return [
    votes.length === 0
      ? h('p', null, t('question.no_votes'))
      : h('ol.votes', { 'aria-label': t('question.votes') }, listed.map(bar)),
    others > 0 && h('p.hint', null, t('question.others', { count: others })),
  ];
}

/** @param {AbortSignal} signal */
export function createVoteScreen(signal) {
  const analyst = createAnalyst(signal);
  /** The line that was last played on to, and from which move. @type {{ line: string, from: number } | null} */
  let playedOn = null;

  /** @param {QuestionView} question */
  function movesSince(question) {
    if (playedOn?.line !== lineKey(question)) return null;
    const { game, moves } = question;
    const written = moves.map((move, ply) =>
      rulesOf(game).notation(endOf({ game, moves: moves.slice(0, ply) }).position, move),
    );
    const item = (/** @type {string} */ words) => h('li', null, words);
    return h(
      'div',
      null,
      h('p.hint', null, t('question.since')),
      h('ol.since', null, written.slice(playedOn.from).map(item)),
    );
  }

  /** @param {QuestionView} question */
  async function playOn(question) {
    const line = await nextDecision(question, question.moves.length + 1);
    playedOn = line && { line: lineKey(line), from: question.moves.length };
    if (line) await ask({ line, id: question.class });
    else notify(t('question.no_more'));
  }

  /** @param {QuestionView} asked */
  function controls(asked) {
    const { question, stage, class: id } = asked;
    const primary = /** @type {const} */ ({ look: 'primary', key: 'next' });
    const next = {
      voting: () =>
        button(t('question.count'), () => change({ type: 'count_votes', question }), primary),
      counted: () => [
        button(t('question.reveal'), () => change({ type: 'reveal', question }), primary),
        button(t('question.vote_again'), () => ask({ line: asked, id }), { icon: 'rematch' }),
      ],
      revealed: () =>
        button(t('question.play_on'), () => playOn(asked).catch(notifyFailure), primary),
    };
    return h(
      'div.row',
      null,
      next[stage](),
      button(t('question.end'), () => change({ type: 'end_question', class: id }), {
        look: 'quiet',
        key: 'end',
      }),
    );
  }

  /** @param {QuestionView} question */
  function verdict({ game, position, winning_moves, votes = [] }) {
    const { analysis } = analyst;
    const best = analysis?.hints?.move ?? winning_moves[0];
    return h(
      'div.why',
      null,
      h(
        'h2',
        null,
        best && winning_moves.length > 0
          ? t('question.answer', {
              move: rulesOf(game).notation(position, best),
              count: winning_moves.length,
            })
          : t('question.none_wins'),
      ),
      analysis && explanation(game.kind, analysis.sentences, analysis.explanation),
      votes.length > 0 &&
        winning_moves.length > 0 &&
        h(
          'p',
          null,
          t('question.right', {
            count: total(votes.filter(({ wins }) => wins)),
            all: total(votes),
          }),
        ),
    );
  }

  /**
   * What the board shows of the reason that is read out.
   * @param {Kind} kind
   */
  function pointers(kind) {
    const { analysis } = analyst;
    return { preview: analysis?.hints?.move, about: leadOf(kind, analysis?.sentences) };
  }

  return {
    /** @param {QuestionView} question */
    hear: (question) => analyst.ask(question.stage === 'revealed' ? question : null),
    /**
     * @param {ClassView} view
     * @param {QuestionView} question
     */
    draw({ title, pupils }, question) {
      const { game, stage, round, answered } = question;
      const all = pupils.filter((pupil) => pupil.has_come).length;
      return h(
        'div.vote-screen',
        { 'data-shows': 'wall' },
        h(
          'div.felt',
          { class: game.kind },
          picture(
            {
              game,
              ...endOf(question),
              turn: moverOf(question),
              marks: voteMarks(question),
              isLabelled: true,
              ...(stage === 'revealed' && pointers(game.kind)),
            },
            PROJECTED_WIDTH,
          ),
        ),
        h(
          'div.vote-side',
          null,
          h(
            'p.eyebrow',
            null,
            facts(
              isolated(title),
              GAMES[game.kind].name(),
              rulesOf(game).describeStart(),
              round > 1 && t('question.round', { round }),
            ),
          ),
          h('h1', null, t('question.prompt')),
          h(
            'div.vote-news',
            { role: 'status' },
            stage === 'voting'
              ? [
                  h('p', null, GAMES[game.kind].rule()),
                  movesSince(question),
                  h('p.turnout', null, t('question.turnout', { count: answered ?? 0, all })),
                  h(
                    'div.track',
                    null,
                    h('div.bar', {
                      style: { '--share': Math.min(1, (answered ?? 0) / (all || 1)) },
                    }),
                  ),
                ]
              : [stage === 'revealed' && verdict(question), bars(question)],
          ),
          controls(question),
        ),
      );
    },
  };
}
