// Tells a dead link from a slow one. Scripts cannot see the server's own pings, so it takes a
// request.

/** Silence after which the link is pinged: while idle, and while a reply is due. */
const IDLE_MS = 10_000;
const EXPECTING_MS = 500;
/** How long a ping may take. A link that is known to be slow gets longer. */
const LEAST_PATIENCE_MS = 2000;
const MOST_PATIENCE_MS = 10_000;
/** A timer this late means that the tab was asleep or busy, and may have messages yet to read. */
const OVERSLEPT_MS = 250;

/**
 * @param {{ ping(): void, onDead(pingedAt: number): void }} link `onDead` is told when the
 *   unanswered ping went, by `performance.now()`.
 */
export function createPulse({ ping, onDead }) {
  /** @type {'stopped' | 'idle' | 'expecting' | 'pinged'} */
  let phase = 'stopped';
  let timer = 0;
  let roundTripMs = 0;
  let pingedAt = 0;
  /** @type {number | null} */
  let timedFrom = null;
  /** Links given up since all was last answered: a long reply on a thin link is silent too. */
  let stalls = 0;

  /**
   * @param {typeof phase} next
   * @param {number} ms
   * @param {() => void} then
   */
  function wait(next, ms, then) {
    phase = next;
    clearTimeout(timer);
    timer = setTimeout(then, ms);
  }

  function giveUp() {
    stalls++;
    onDead(pingedAt);
  }

  /** Pings now, unless a ping is out. */
  function check() {
    if (phase === 'stopped' || phase === 'pinged') return;
    const patience = Math.max(LEAST_PATIENCE_MS, 2 * roundTripMs) * (1 + stalls);
    const ms = Math.min(MOST_PATIENCE_MS, patience);
    pingedAt = performance.now();
    const due = pingedAt + ms;
    wait('pinged', ms, () => {
      if (performance.now() - due > OVERSLEPT_MS) wait('pinged', EXPECTING_MS, giveUp);
      else giveUp();
    });
    timedFrom ??= performance.now();
    ping();
  }

  return {
    check,
    /** The first message of a socket has gone. Its answer is timed as a ping's is. */
    greeted() {
      timedFrom = performance.now();
    },
    /** The answer to a ping or a greeting has come. */
    echoed() {
      if (timedFrom !== null) roundTripMs = performance.now() - timedFrom;
      timedFrom = null;
    },
    /** A request has gone. */
    expect() {
      if (phase === 'idle') wait('expecting', EXPECTING_MS, check);
    },
    /** @param {boolean} isMoreDue Whether any request is still unanswered. */
    heard(isMoreDue) {
      if (isMoreDue) return wait('expecting', EXPECTING_MS, check);
      stalls = 0;
      wait('idle', IDLE_MS, check);
    },
    stop() {
      phase = 'stopped';
      clearTimeout(timer);
    },
  };
}
