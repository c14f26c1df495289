// A question on the projector: how many have answered, then the votes, and only then the answer.
// It names nobody.

/** @import { ClassView, Kind, QuestionView, Vote } from '../../protocol.js' */
/** @import { Line, Scene } from '../../games/interface.js' */
import { GAMES, rulesOf } from '../../games/index.js';
import { endOf, moverOf } from '../../games/line.js';
import { t } from '../../locales/catalogue.js';
import { facts, isolated, number } from '../../locales/format.js';
import { ask } from '../../panels/ask.js';
import { picture } from '../../panels/board.js';
import { leadOf, leadWords } from '../../panels/explanation.js';
import { analyse, createAnalyst } from '../../state/analyses.js';
import { notify, notifyFailure } from '../../ui/announce.js';
import { addStylesheet, h } from '../../ui/dom.js';
import { icon } from '../../ui/icons.js';
import { button } from '../../ui/parts.js';
import { change } from './parts.js';

await addStylesheet(new URL('../../styles/class-question.css', import.meta.url));

const MOST_LISTED = 5;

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

/**
 * Plays on perfectly until there is a won position with a choice. Null if the game ends first.
 * @param {Line} line
 */
async function nextDecision({ game, moves }) {
  const line = { game, moves: [...moves] };
  for (;;) {
    const { hints, turn, winner } = await analyse(line);
    if (!hints) return null;
    const hasChoice = winner === turn && !rulesOf(game).onlyMove(endOf(line).position);
    if (hasChoice && line.moves.length > moves.length) return line;
    line.moves.push(hints.move);
  }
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
  const others = votes.slice(MOST_LISTED).reduce((sum, { count }) => sum + count, 0);
  return [
    votes.length === 0
      ? h('p', null, t('question.no_votes'))
      : h('ol.votes', { 'aria-label': t('question.votes') }, votes.slice(0, MOST_LISTED).map(bar)),
    others > 0 && h('p.hint', null, t('question.others', { count: others })),
  ];
}

/** @param {AbortSignal} signal */
export function createVoteScreen(signal) {
  const analyst = createAnalyst(signal);

  /** @param {QuestionView} question */
  async function playOn(question) {
    const line = await nextDecision(question);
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
  function verdict({ game, position, winning_moves }) {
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
      analysis && h('p', null, leadWords(game.kind, analysis.sentences, analysis.explanation)),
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
          picture({
            game,
            ...endOf(question),
            turn: moverOf(question),
            marks: voteMarks(question),
            ...(stage === 'revealed' && pointers(game.kind)),
          }),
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
