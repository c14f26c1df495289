// Tells a WebSocket that something on the way refuses from a server that is away. A script sees both
// as close code 1006, so it asks for the socket's address over plain HTTP.

const PATIENCE_MS = 5000;
/** One refusal may have come just before the server did. */
const ENOUGH = 2;
/** Besides 5xx, the statuses by which a server or a proxy says "not now". */
export const PASSING = [408, 429];

/** Sockets in a row that did not open, although the server would have taken one. */
let refusals = 0;

export function noteOpened() {
  refusals = 0;
}

/** For a socket that closed without opening. Gives whether sockets are being blocked. */
export async function noteRefused() {
  const off = new AbortController();
  setTimeout(() => off.abort(), PATIENCE_MS);
  const response = await fetch('ws', { cache: 'no-store', signal: off.signal }).catch(() => null);
  const isUp = response && response.status < 500 && !PASSING.includes(response.status);
  refusals = isUp ? refusals + 1 : 0;
  return refusals >= ENOUGH;
}
