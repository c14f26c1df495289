// A class with its question, and an assignment with its marks, kept current. A socket follows one class at a time.

/** @import { AssignmentView, ClassView, MarksView, QuestionView, Request } from '../protocol.js' */
/** @import { Live } from './feed.js' */
import { t } from '../locales/catalogue.js';
import { keepFresh, listen } from '../net/socket.js';
import { notify } from '../ui/announce.js';
import { current, navigate } from '../ui/router.js';
import { perTab } from '../ui/storage.js';
import { andBack, isConfirmed } from './at-device.js';
import { followFeed } from './feed.js';
import { setHintsAllowed } from './hints.js';
import { reviewPupils } from './pupils.js';

/**
 * Keeps the answer to `body`, which comes as a message of the same type and subject.
 * @template T
 * @param {Extract<Request, { type: 'class' | 'assignment' | 'marks' }>} body
 * @param {AbortSignal} signal
 * @param {Request} [leave]
 */
function keep(body, signal, leave) {
  const field = body.type === 'class' ? 'class' : 'assignment';
  /** @type {Live<T>} */
  const live = followFeed(
    { type: body.type, key: [field, Reflect.get(body, field)], ask: () => body, leave },
    signal,
  );
  listen((message) => {
    if (message.type !== 'class_unfollowed' || 'ref' in message) return;
    live.refresh();
    if (body.type === 'class') reviewPupils().catch(() => null);
  }, signal);
  // A try that was begun in another tab is not pushed.
  if (body.type === 'assignment') keepFresh((isNewSocket) => isNewSocket || live.refresh(), signal);
  return live;
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function followClass(id, signal) {
  // With a `ref`, its answer is not taken for the next page's class being withdrawn.
  const leave = /** @type {const} */ ({ type: 'unfollow_class', ref: 'left' });
  /** @type {Live<ClassView>} */
  const live = keep({ type: 'class', class: id, changes: true }, signal, leave);
  /** @type {QuestionView | null} */
  let latest = null;
  const room = Object.assign(live, {
    /** It may have ended while the link was down, which only the class then says. */
    question: () => (live.view?.question ? latest : null),
  });
  function leadToQuestion() {
    const [question, { view }] = [room.question(), live];
    if (question?.stage !== 'voting' || !view || view.teaching || !isConfirmed(view)) return;
    // Once for each question, so that a pupil is free to leave it.
    if (perTab.get('question') === question.question) return;
    perTab.set('question', question.question);
    if (current.path !== questionPath(id)) navigate(andBack(questionPath(id)));
  }
  listen((message) => {
    if ((message.type !== 'question' && message.type !== 'no_question') || message.class !== id)
      return;
    latest = message.type === 'question' ? message : null;
    leadToQuestion();
  }, signal);
  live.observers.add(leadToQuestion);
  return room;
}

/** @typedef {ReturnType<typeof followClass>} Room */

/** @param {string} id A class's. */
export const questionPath = (id) => `/class/${id}/question`;

/**
 * An assignment with its class and, for the teacher, its marks.
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {{ withMarks?: boolean }} [options]
 */
export function followAssignment(id, signal, { withMarks = true } = {}) {
  const work = {
    /** @type {Live<AssignmentView>} */
    assignment: keep({ type: 'assignment', assignment: id }, signal),
    /** @type {Room | null} */
    room: null,
    /** @type {Live<MarksView> | null} */
    marks: null,
  };
  // A lesson's last step may still be on its way when the pupil comes back.
  listen(({ type }) => type === 'checked' && work.assignment.refresh(), signal);
  work.assignment.observers.add((view, before) => {
    if (before?.class.you && !view.class.you) notify(t('door.shut_out'));
    setHintsAllowed(id, view.hints);
    if (!work.room) {
      work.room = followClass(view.class.class, signal);
      // An assignment is not pushed, but its class is whenever it changes.
      work.room.observers.add((_, before) => before && work.assignment.refresh());
    }
    if (withMarks && view.class.teaching) {
      work.marks ??= keep({ type: 'marks', assignment: id, changes: true }, signal);
    }
  });
  return work;
}

/** @typedef {ReturnType<typeof followAssignment>} Work */
