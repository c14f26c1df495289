// Waiting for the server to return. Browsers hold back each new WebSocket after a run of failures,
// and open only one at a time, so the asking is done over HTTP.

/** The longest wait between tries: early in an outage, and after it has lasted `EAGER_FOR_MS`. */
const EAGER_MS = 1400;
const PATIENT_MS = 5000;
const EAGER_FOR_MS = 60_000;
const KNOCK_MS = 5000;

/**
 * How long to wait before trying again. It has jitter, so that a restarted server is not met by
 * everyone at once.
 * @param {number} since When the trouble began, by `performance.now()`.
 */
export function retryDelay(since) {
  const longest = performance.now() - since < EAGER_FOR_MS ? EAGER_MS : PATIENT_MS;
  return longest * (0.6 + 0.4 * Math.random());
}

/**
 * Asks whether the server is there, again and again, until `signal` is aborted. A knock does not
 * wait for the one before, which a dead link may have swallowed.
 * @param {(tookMs: number) => void} onAnswer
 * @param {AbortSignal} signal
 * @param {{ since?: number, afterMs?: number }} [options] `afterMs` puts off the first knock.
 */
export function keepKnocking(onAnswer, signal, { since = performance.now(), afterMs = 0 } = {}) {
  async function knock() {
    if (signal.aborted) return;
    setTimeout(knock, retryDelay(since));
    const off = new AbortController();
    const limit = setTimeout(() => off.abort(), KNOCK_MS);
    const sentAt = performance.now();
    const asked = fetch('./', { method: 'HEAD', cache: 'no-store', signal: off.signal });
    const response = await asked.catch(() => null);
    clearTimeout(limit);
    if (response?.ok && !signal.aborted) onAnswer(performance.now() - sentAt);
  }
  setTimeout(knock, afterMs + retryDelay(since));
}
