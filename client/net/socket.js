// The tab's one socket. It reconnects by itself, and keeps each request until it is answered.

/** @import { Message, Request } from '../protocol.js' */
import { t } from '../locales/catalogue.js';
import { redraw } from '../ui/dom.js';
import { embedded, storageKey } from '../ui/storage.js';
import { noteOpened, noteRefused } from './blocked.js';
import { keepKnocking } from './knock.js';
import { createPulse } from './pulse.js';
import { Refusal } from './refusal.js';
import { dropToken, savedToken, saveToken, session } from './session.js';
import { explainSignOut } from './signed-out.js';

/**
 * @template {Message['type']} T
 * @typedef {Extract<Message, { type: T }>} MessageOf
 */

/** How long a new socket's welcome may take. */
const WELCOME_MS = 10_000;
/** A lost socket is replaced without knocking first, but no more often than this. */
const HURRY_EVERY_MS = 2000;
const HURRY_JITTER_MS = 300;
/** How long an HTTP call may take before the link is doubted. */
const DOUBT_MS = 500;
const RESTARTING = 1012;
const MOST_UNANSWERED = 100;
const HELLO = 'hello';

/** Requests that would not be harmless twice, so they fail rather than being sent again. */
const SENT_ONCE = ['exhibit', 'seek', 'register', 'change_password', 'sign_out', 'delete_account'];
/** Nor are these, since the next socket may be another player's. `state/progress.js` repeats them. */
const PERSONAL = ['progress', 'solve', 'rush', 'carry_over'];

const offline = () => new Refusal({ code: 'offline', message: t('net.offline') });

/** The build that these scripts belong to, from their address: `static/BUILD/net/socket.js`. */
const BUILD = import.meta.url.split('/').at(-3);

/**
 * @typedef {object} Unanswered
 * @property {Request} body
 * @property {boolean} once Whether it fails rather than being sent again.
 * @property {(reply: Message) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {number} [timer] Set while it waits to be sent again, after `unavailable`.
 */

/** @type {Map<number, Unanswered>} */
const unanswered = new Map();
/** A listener that throws is reported, and stops neither the others nor a reply. */
const events = new EventTarget();

/** @type {WebSocket | null} */
let socket = null;
/** The token that this socket speaks with. @type {string | null} */
let token = null;
let isWelcomed = false;
let lastRef = 0;
let openedAt = 0;
let hurriedAt = -Infinity;
/** When the present outage began. @type {number | null} */
let lostAt = null;
let retryTimer = 0;
let knocking = new AbortController();

const pulse = createPulse({
  ping: () => tell({ type: 'ping' }),
  onDead(pingedAt) {
    reportLoss(pingedAt);
    retry();
  },
});

/** Finds out within seconds whether the link is alive. */
export const checkLink = pulse.check;

/**
 * Sends a request, now or once there is a connection, and gives its reply.
 * @template {Message['type']} [T=Message['type']]
 * @param {Request} body
 * @returns {Promise<MessageOf<T>>}
 */
export function request(body) {
  const once = SENT_ONCE.includes(body.type) || PERSONAL.includes(body.type);
  if (unanswered.size >= MOST_UNANSWERED || (!isWelcomed && once)) {
    return Promise.reject(offline());
  }
  return new Promise((resolve, reject) => {
    const deliver = /** @type {(reply: Message) => void} */ (resolve);
    unanswered.set(++lastRef, { body, once, resolve: deliver, reject });
    transmit(lastRef);
  });
}

/**
 * What a reply answers, while its listeners are hearing it.
 * @param {Message & { ref?: number | string }} message
 */
export function requestOf({ ref }) {
  return typeof ref === 'number' ? unanswered.get(ref)?.body : undefined;
}

/**
 * Sends a request that only matters to the present socket, such as ceasing to follow a match.
 * @param {Request} body
 */
export function tell(body) {
  if (isWelcomed) socket?.send(JSON.stringify(body));
}

/**
 * Hears every message, replies included.
 * @param {(message: Message) => void} listener
 * @param {AbortSignal} [signal]
 */
export function listen(listener, signal) {
  events.addEventListener(
    'message',
    (event) => listener(/** @type {MessageEvent} */ (event).data),
    { signal },
  );
}

/**
 * Calls `refresh` as soon as there is a connection, and again whenever news may have been missed:
 * on each new socket, and when a hidden tab returns.
 * @param {(isNewSocket: boolean) => void} refresh
 * @param {AbortSignal} signal
 */
export function keepFresh(refresh, signal) {
  events.addEventListener('connected', () => refresh(true), { signal });
  events.addEventListener('woken', () => refresh(false), { signal });
  if (isWelcomed) refresh(true);
}

/**
 * Calls `listener` when the link is lost, and at each failure to mend it.
 * @param {(since: number) => void} listener Is told since when, by `performance.now()`.
 */
export function onLinkLost(listener) {
  events.addEventListener('lost', (event) => listener(/** @type {MessageEvent} */ (event).data));
}

/** @param {number} since */
function reportLoss(since) {
  events.dispatchEvent(new MessageEvent('lost', { data: since }));
}

/**
 * For a wait on HTTP, which cannot itself tell a dead link from a slow one. Calls `onReplaced` if
 * the socket is lost and found again before `signal` is aborted.
 * @param {() => void} onReplaced
 * @param {AbortSignal} signal
 */
export function watchLink(onReplaced, signal) {
  setTimeout(() => signal.aborted || pulse.check(), DOUBT_MS);
  events.addEventListener('recovered', onReplaced, { signal });
}

export function connect() {
  addEventListener('online', wake);
  addEventListener('offline', pulse.check);
  document.addEventListener('visibilitychange', () => document.hidden || wake());
  addEventListener('storage', ({ key }) => {
    const saved = savedToken();
    if (key === storageKey('token') && saved !== null && saved !== token) changePlayer();
  });
  reconnect();
}

/** Another tab has signed in or out. The page starts afresh, since it was the last player's. */
function changePlayer() {
  const wasKnown = session.me !== null;
  session.me = null;
  reconnect();
  if (wasKnown) dispatchEvent(new HashChangeEvent('hashchange'));
}

/** Null if the browser forbids it, which Safari does by throwing. */
export function openSocket() {
  const address = new URL('ws', document.baseURI);
  address.protocol = address.protocol.replace('http', 'ws');
  try {
    return new WebSocket(address);
  } catch {
    return null;
  }
}

/** The one that `welcome.js` opened, which saves a first visit two round trips. */
function takeFirstSocket() {
  /** @type {WebSocket | null | undefined} */
  const first = Reflect.get(window, 'firstSocket');
  Reflect.deleteProperty(window, 'firstSocket');
  return first && first.readyState <= WebSocket.OPEN ? first : null;
}

/** Opens a new socket, as whoever the saved token names. */
export function reconnect() {
  hangUp();
  token = savedToken();
  openedAt = performance.now();
  retryTimer = setTimeout(retry, WELCOME_MS);
  const opened = takeFirstSocket() ?? openSocket();
  if (!opened) {
    retry();
    explainRefusal();
    return;
  }
  socket = opened;
  let hasOpened = false;
  const greet = () => {
    hasOpened = true;
    noteOpened();
    // Watching needs no greeting, which would make a guest.
    if (embedded) {
      pulse.heard(false);
      ready();
      return;
    }
    pulse.greeted();
    opened.send(JSON.stringify({ type: 'hello', token, ref: HELLO }));
  };
  if (opened.readyState === WebSocket.OPEN) greet();
  else opened.onopen = greet;
  opened.onmessage = ({ data }) => receive(JSON.parse(data));
  opened.onclose = ({ code }) => {
    if (code === RESTARTING) return retry(t('net.restarting'), 0);
    retry();
    if (!hasOpened) explainRefusal();
  };
}

async function explainRefusal() {
  if (!(await noteRefused()) || isWelcomed) return;
  session.trouble = t('net.blocked');
  redraw();
}

function hangUp() {
  clearTimeout(retryTimer);
  pulse.stop();
  if (socket) {
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }
  socket = null;
  isWelcomed = false;
  for (const [ref, { once, reject }] of unanswered) {
    if (!once) continue;
    unanswered.delete(ref);
    reject(Object.assign(offline(), { mayHaveLanded: true }));
  }
}

/**
 * @param {string | null} [trouble]
 * @param {number} [afterMs] The least wait.
 */
function retry(
  trouble = session.trouble ?? t('net.lost'),
  afterMs = HURRY_JITTER_MS * Math.random(),
) {
  const now = performance.now();
  const isFresh = lostAt === null;
  hangUp();
  session.trouble = trouble;
  lostAt ??= now;
  reportLoss(now);
  if (isFresh && now - hurriedAt > HURRY_EVERY_MS) {
    hurriedAt = now;
    retryTimer = setTimeout(reconnect, afterMs);
  }
  knocking.abort();
  knocking = new AbortController();
  keepKnocking(serverAnswered, knocking.signal, { since: lostAt, afterMs });
  redraw();
}

/** @param {number} tookMs */
function serverAnswered(tookMs) {
  // Opening takes a few round trips. One that has had them set out while the link was dead.
  const isStuck =
    socket?.readyState === WebSocket.CONNECTING && performance.now() - openedAt > 500 + 4 * tookMs;
  if (!socket || isStuck) reconnect();
}

function wake() {
  if (!socket) reconnect();
  if (!isWelcomed) return;
  pulse.check();
  events.dispatchEvent(new Event('woken'));
}

/** @param {number} ref */
function transmit(ref) {
  const waiting = unanswered.get(ref);
  if (!waiting || !isWelcomed) return;
  clearTimeout(waiting.timer);
  waiting.timer = undefined;
  socket?.send(JSON.stringify({ ...waiting.body, ref }));
  pulse.expect();
}

/**
 * The end of an outage brings a `match`, and a running clock cannot wait for the next retry.
 * @param {string} match
 */
function hurryRetries(match) {
  for (const [ref, { body, timer }] of unanswered) {
    if (timer !== undefined && 'match' in body && body.match === match) transmit(ref);
  }
}

/** @param {Message & { ref?: number | string }} message */
function receive(message) {
  if (message.type === 'pong' || message.ref === HELLO) pulse.echoed();
  if (message.type === 'error' && !isWelcomed) return turnedAway(message);
  if (message.type === 'welcome') welcomed(message);
  events.dispatchEvent(new MessageEvent('message', { data: message }));
  if (typeof message.ref === 'number') answer(message.ref, message);
  if (message.type === 'match') hurryRetries(message.match);
  if (isWelcomed) pulse.heard(unanswered.size > 0);
  if (message.type === 'signed_out') forgetPlayer(message.reason);
  redraw();
}

/**
 * @param {number} ref
 * @param {Message} reply
 */
function answer(ref, reply) {
  const waiting = unanswered.get(ref);
  if (!waiting) return;
  const isOutage = reply.type === 'error' && reply.code === 'unavailable';
  if (isOutage && !waiting.once) {
    session.trouble = t('net.cannot_save');
    waiting.timer = setTimeout(transmit, 500 + 1000 * Math.random(), ref);
    return;
  }
  unanswered.delete(ref);
  if (unanswered.size === 0) session.trouble = null;
  if (reply.type === 'error') waiting.reject(new Refusal(reply));
  else waiting.resolve(reply);
}

/** @param {MessageOf<'welcome'>} welcome */
function welcomed(welcome) {
  // Two new tabs may each be given a guest. The first one saved is the browser's player.
  const saved = savedToken();
  if (saved !== null && saved !== token && saved !== welcome.token) return reconnect();
  token = welcome.token;
  saveToken(token);
  session.me = welcome.player;
  session.chatIsAllowed = welcome.chat;
  session.isModerator = welcome.moderator ?? false;
  session.isMuted = welcome.muted ?? false;
  session.nameWasRemoved = welcome.name_removed ?? false;
  session.blocked = welcome.blocked ?? [];
  if (isWelcomed) return;
  if (welcome.build !== BUILD && mayReloadFor(welcome.build)) location.reload();
  ready();
}

function ready() {
  isWelcomed = true;
  clearTimeout(retryTimer);
  knocking.abort();
  session.trouble = null;
  for (const ref of unanswered.keys()) transmit(ref);
  events.dispatchEvent(new Event('connected'));
  if (lostAt !== null) events.dispatchEvent(new Event('recovered'));
  lostAt = null;
}

/**
 * Allows one reload for each new build, so that nodes of two versions cannot cause a loop.
 * @param {string} build
 */
function mayReloadFor(build) {
  if (history.state?.reloadedFor === build) return false;
  history.replaceState({ ...history.state, reloadedFor: build }, '');
  return true;
}

/** @param {MessageOf<'error'>} problem */
function turnedAway(problem) {
  const { code, message } = new Refusal(problem);
  if (code !== 'bad_token' && code !== 'banned') return retry(message, problem.retry_after_ms);
  forgetPlayer(code);
}

/** @param {string} [reason] Left out if the player asked for it. */
function forgetPlayer(reason) {
  // Another tab may already have saved the token that replaces this one.
  if (savedToken() === token) dropToken();
  session.me = null;
  if (reason) explainSignOut(reason);
  retry(null);
}
