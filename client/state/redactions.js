// What moderators have changed since the present page was read. The next page is read afresh.

/** @import { Redaction } from '../protocol.js' */
import { session } from '../net/session.js';
import { listen } from '../net/socket.js';
import { current } from '../ui/router.js';
import { FOR_EVER, followFeed } from './feed.js';

/** @type {Map<string, Redaction & { visit: number }>} */
const redactions = new Map();
/** @type {number | undefined} */
let since;

/** @param {string | undefined} id */
export function redactionOf(id) {
  const found = redactions.get(id ?? '');
  return found?.visit === current.visit ? found : undefined;
}

export function followRedactions() {
  followFeed({ type: 'redactions', ask: () => ({ type: 'redactions', since }) }, FOR_EVER);
  listen((message) => {
    // One's own name is always the latest.
    const own = redactions.get(session.me?.id ?? '');
    if (message.type === 'welcome' && own) own.player = message.player;
    if (message.type !== 'redactions') return;
    since = message.at;
    for (const [id, { visit }] of redactions) if (visit !== current.visit) redactions.delete(id);
    for (const each of message.players) {
      redactions.set(each.player.id, { ...each, visit: current.visit });
    }
  });
}
