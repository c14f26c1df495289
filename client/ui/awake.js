/**
 * Keeps the screen from going to sleep, where the browser allows that: over https, or on localhost.
 * @param {() => boolean} isWanted
 * @param {AbortSignal} signal
 * @returns {() => void} To be called when `isWanted` may have changed.
 */
export function keepAwake(isWanted, signal) {
  /** @type {Promise<WakeLockSentinel | null> | null} */
  let lock = null;

  function review() {
    // A browser takes the lock from a hidden page, so it is asked for again on return.
    if (!signal.aborted && !document.hidden && isWanted()) {
      lock ??= navigator.wakeLock?.request().catch(() => null);
    } else {
      lock?.then((held) => held?.release());
      lock = null;
    }
  }

  document.addEventListener('visibilitychange', review, { signal });
  signal.addEventListener('abort', review);
  review();
  return review;
}
