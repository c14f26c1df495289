// The question that a class is being asked: a pupil's vote, or the teacher's projector.

/** @import { ClassView, Move, QuestionView } from '../../protocol.js' */
/** @import { View } from '../../ui/router.js' */
import { GAMES, rulesOf } from '../../games/index.js';
import { endOf, moverOf } from '../../games/line.js';
import { inTurn, t } from '../../locales/catalogue.js';
import { facts, isolated } from '../../locales/format.js';
import { listen, request } from '../../net/socket.js';
import { createBoard } from '../../panels/board.js';
import { boardPage, boardTitle } from '../../panels/board-page.js';
import { deadEnd } from '../../panels/dead-end.js';
import { admit, andBack, doorOf } from '../../state/at-device.js';
import { followClass } from '../../state/classroom.js';
import { notifyFailure } from '../../ui/announce.js';
import { keepAwake } from '../../ui/awake.js';
import { h } from '../../ui/dom.js';
import { link, loading } from '../../ui/parts.js';
import { navigate, nextOf } from '../../ui/router.js';
import { readId } from '../ids.js';
import { notMeLink, notThere } from './parts.js';
import { createVoteScreen, voteMarks } from './votes.js';

/**
 * @param {QuestionView} question
 * @returns {[headline: string, detail: string]}
 */
function standing({ stage, answer, round, game, position, winning_moves }) {
  const rules = rulesOf(game);
  if (stage === 'counted') return [t('question.counted'), t('question.talk')];
  if (stage === 'voting') {
    if (answer)
      return [
        t('question.yours', { move: rules.notation(position, answer) }),
        t('question.may_change'),
      ];
    return [t('question.prompt'), round > 1 ? t('question.again') : t('question.anonymous')];
  }
  const told = winning_moves.length > 0 ? t('question.legend') : t('question.none_wins');
  if (!answer) return [t('question.no_answer'), told];
  const wins = winning_moves.some((move) => rules.toNumber(move) === rules.toNumber(answer));
  return [wins ? t('question.you_win') : t('question.you_lose'), told];
}

/** @param {string} back */
function createBallot(back) {
  const board = createBoard();
  /** The latest answer that the server has yet to confirm. @type {Move | null} */
  let sending = null;

  /**
   * @param {QuestionView} asked
   * @param {Move} move
   */
  async function vote({ question }, move) {
    sending = move;
    await request({ type: 'answer', question, move }).catch(notifyFailure);
    if (sending === move) sending = null;
  }

  return (/** @type {ClassView} */ view, /** @type {QuestionView} */ question) => {
    const { game, stage, answer } = question;
    const isOpen = stage === 'voting';
    const [headline, detail] = sending ? [t('question.sending'), ''] : standing(question);
    const byTouch = matchMedia('(pointer: coarse)').matches;
    return boardPage(game.kind, {
      isMyTurn: isOpen && !answer,
      head: [
        boardTitle(
          t('question.title'),
          facts(isolated(view.title), isolated(view.you?.name ?? '')),
        ),
        h(
          'div.status',
          { role: 'status', class: { mine: isOpen && !answer } },
          h('p.headline', null, headline),
          h('p.detail', null, detail),
        ),
      ],
      felt: board({
        game,
        ...endOf(question),
        turn: moverOf(question),
        seated: true,
        isLabelled: true,
        preview: sending ?? answer,
        marks: stage === 'revealed' ? voteMarks(question) : [],
        onMove: isOpen ? (move) => vote(question, move) : null,
      }),
      side: [
        h('p.hint', null, inTurn(GAMES[game.kind].rule(), GAMES[game.kind].howToMove(byTouch))),
        h(
          'div.row.actions',
          null,
          link(t('question.leave'), back, { look: 'quiet', icon: 'back' }),
          notMeLink(view),
        ),
      ],
    });
  };
}

/** @type {View} */
export default function questionPage(page) {
  page.title = t('question.title');
  const id = readId(page.params.id ?? '') ?? '';
  const room = followClass(id, page.signal);
  const back = nextOf(page) ?? `/class/${id}`;
  const [ballot, screen] = [createBallot(back), createVoteScreen(page.signal)];
  let isAdmitted = false;
  room.observers.add((view, before) => {
    isAdmitted = admit(page, view, andBack(doorOf(view)));
    // The teacher's page is on the projector, and the one that she came from has names and marks.
    if (before?.question && !view.question && !view.teaching) navigate(back, { replace: true });
  });
  listen(
    (message) => message.type === 'question' && room.view?.teaching && screen.hear(message),
    page.signal,
  );
  keepAwake(() => room.question() !== null, page.signal);

  return () => {
    const [{ view, problem }, question] = [room, room.question()];
    if (!view || !isAdmitted) return notThere(problem);
    if (!view.question)
      return deadEnd(
        t('question.none'),
        t('question.none_lead'),
        link(view.teaching ? t('question.to_class') : t('question.leave'), back, {
          look: 'primary',
        }),
      );
    if (!question) return loading();
    if (!(question.game.kind in GAMES)) return notThere(t('match.unknown_game'));
    return view.teaching ? screen.draw(view, question) : ballot(view, question);
  };
}
