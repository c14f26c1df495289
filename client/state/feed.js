// Following something that the server keeps current, which is everything but a match. It is asked
// for on each new socket, and again until an outage has passed. The answer is whole, and the news
// after it is either whole or the changes since.

/** @import { Changes, Message, Request } from '../protocol.js' */
import { keepFresh, listen, request, requestOf, tell } from '../net/socket.js';
import { messageOf } from '../ui/announce.js';
import { redraw } from '../ui/dom.js';
import { embedded } from '../ui/storage.js';
import { persist } from './loading.js';

export const FOR_EVER = new AbortController().signal;
/** Likewise, but never on an embedded page, which has no player. */
export const AS_A_PLAYER = embedded ? AbortSignal.abort() : FOR_EVER;

/**
 * @template T
 * @typedef {object} Live
 * @property {T | null} view Null until it arrives, and once it is refused. Replaced on each change.
 * @property {string | null} problem Why it was refused.
 * @property {Set<(view: T, before: T | null) => void>} observers
 * @property {() => Promise<void>} refresh Asks again. An answer shows that the link is alive.
 * @property {Promise<void>} caughtUp Settles once the present socket has had its answer.
 */

/**
 * @template T
 * @typedef {object} Subject
 * @property {Message['type']} type That of its whole message.
 * @property {[field: string, id: string]} [key] Which one it is, if there are several.
 * @property {() => Request} ask
 * @property {Request} [leave] Sent once nothing on the page follows it.
 * @property {(old: T, news: Message) => T | null} [apply] For changes in a shape of its own.
 * @property {(error: unknown) => void} [onRefusal]
 */

/**
 * A socket follows one of each name, however many parts of the page do.
 * @type {Set<{ name: string, refresh: () => void }>}
 */
const wanted = new Set();

/**
 * Keeps a copy current until `signal` is aborted.
 * @template T
 * @param {Subject<T>} subject
 * @param {AbortSignal} signal
 */
export function followFeed({ type, key, ask, leave, apply, onRefusal }, signal) {
  /** @type {Live<T>} */
  const live = {
    view: null,
    problem: null,
    observers: new Set(),
    refresh,
    caughtUp: Promise.resolve(),
  };
  const own = { name: JSON.stringify(leave ?? type), refresh };
  const rivals = () => [...wanted].filter(({ name }) => name === own.name);

  async function refresh() {
    try {
      await persist(() => request(ask()), signal);
      if (!signal.aborted) return;
      // It was left while its request waited, which may have taken the place of the next page's.
      leaveIfUnwanted();
      for (const rival of rivals()) rival.refresh();
    } catch (error) {
      if (signal.aborted) return;
      Object.assign(live, { view: null, problem: messageOf(error) });
      onRefusal?.(error);
      redraw();
    }
  }

  function leaveIfUnwanted() {
    if (leave && rivals().length === 0) tell(leave);
  }

  /**
   * @param {Message} message
   * @returns {T | null | undefined}
   */
  function viewAfter(message) {
    if (message.type === type) {
      const isLaterPage = 'cursor' in (requestOf(message) ?? {});
      const isOwn = !key || Reflect.get(message, key[0]) === key[1];
      return isOwn && !isLaterPage ? /** @type {T} */ (message) : null;
    }
    if (!live.view) return null;
    if (message.type !== 'changes') return apply?.(live.view, message);
    const isOwn = message.of === type && (!key || message.id === key[1]);
    return isOwn ? changed(live.view, message) : null;
  }

  if (signal.aborted) return live;
  wanted.add(own);
  signal.addEventListener('abort', () => {
    wanted.delete(own);
    leaveIfUnwanted();
  });
  listen((message) => {
    const [view, before] = [viewAfter(message), live.view];
    if (!view) return;
    Object.assign(live, { view, problem: null });
    for (const observer of live.observers) observer(view, before);
  }, signal);
  keepFresh((isNewSocket) => {
    if (isNewSocket) live.caughtUp = refresh();
  }, signal);
  return live;
}

/**
 * @template {object} T
 * @param {T} old
 * @param {Changes} changes
 * @returns {T}
 */
function changed(old, { fields, lists, you }) {
  const view = { ...old, ...fields, ...(you !== undefined && { you: you ?? undefined }) };
  for (const [name, parts] of Object.entries(lists)) {
    const was = /** @type {unknown[]} */ (Reflect.get(old, name));
    const items = parts.flatMap((part) =>
      Array.isArray(part) ? was.slice(part[0], part[0] + part[1]) : [part],
    );
    Reflect.set(view, name, items);
  }
  return view;
}
