// A class, an assignment and its marks, kept current. A socket follows one class at a time.

/** @import { AssignmentView, ClassView, MarksView, Request } from '../protocol.js' */
import { keepFresh, listen, request, tell } from '../net/socket.js';
import { messageOf } from '../ui/announce.js';
import { redraw } from '../ui/dom.js';
import { setHintsAllowed } from './hints.js';
import { persist } from './loading.js';
import { reviewPupils } from './pupils.js';

/**
 * @template T
 * @typedef {object} Live
 * @property {T | null} view Null until it arrives, and once it is refused.
 * @property {string | null} problem Why it was refused.
 * @property {Set<(view: T, before: T | null) => void>} observers
 * @property {() => Promise<void>} refresh
 */

/**
 * Keeps the answer to `body`, which comes as a message of the same type and subject.
 * @template T
 * @param {Extract<Request, { type: 'class' | 'assignment' | 'marks' }>} body
 * @param {AbortSignal} signal
 */
function keep(body, signal) {
  const subject = body.type === 'class' ? 'class' : 'assignment';
  const id = Reflect.get(body, subject);
  /** @type {Live<T>} */
  const live = { view: null, problem: null, observers: new Set(), refresh };

  async function refresh() {
    try {
      await persist(() => request(body), signal);
    } catch (error) {
      Object.assign(live, { view: null, problem: messageOf(error) });
      redraw();
    }
  }

  listen((message) => {
    if (message.type === 'class_unfollowed' && !('ref' in message)) {
      refresh();
      if (body.type === 'class') reviewPupils().catch(() => null);
    }
    if (message.type !== body.type || Reflect.get(message, subject) !== id) return;
    const [view, before] = [/** @type {T} */ (message), live.view];
    Object.assign(live, { view, problem: null });
    for (const observer of live.observers) observer(view, before);
  }, signal);
  keepFresh(refresh, signal);
  return live;
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Live<ClassView>}
 */
export function followClass(id, signal) {
  // With a `ref`, its answer is not taken for the next page's class being withdrawn.
  const unfollow = /** @type {const} */ ({ type: 'unfollow_class', ref: 'left' });
  signal.addEventListener('abort', () => tell(unfollow));
  return keep({ type: 'class', class: id, follow: true }, signal);
}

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
    /** @type {Live<ClassView> | null} */
    room: null,
    /** @type {Live<MarksView> | null} */
    marks: null,
  };
  // A lesson's last step may still be on its way when the pupil comes back.
  listen(({ type }) => type === 'checked' && work.assignment.refresh(), signal);
  work.assignment.observers.add((view) => {
    setHintsAllowed(id, view.hints);
    if (!work.room) {
      work.room = followClass(view.class.class, signal);
      // An assignment is not pushed, but its class is whenever it changes.
      work.room.observers.add((_, before) => before && work.assignment.refresh());
    }
    if (withMarks && view.class.teaching) {
      work.marks ??= keep({ type: 'marks', assignment: id, follow: true }, signal);
    }
  });
  return work;
}

/** @typedef {ReturnType<typeof followAssignment>} Work */
