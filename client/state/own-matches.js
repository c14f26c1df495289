// A player's unfinished matches. Following them would count as being present at them, so they are
// asked for again when the inbox shows that one has moved on.

/** @import { MatchPage, MatchView } from '../protocol.js' */
import { session } from '../net/session.js';
import { keepFresh, request } from '../net/socket.js';
import { hasMoreItems, inboxItems, observeInbox, readMoreItems } from './inbox.js';
import { createRefresher } from './loading.js';
import { isMyTurn } from './matches.js';

/** Chat and offers of a rematch change nothing in the list. */
function progressInInbox() {
  const items = inboxItems().filter(({ kind }) => kind !== 'chat' && kind !== 'rematch');
  return String(items.map(({ id, opponent }) => [id, opponent?.name]).sort());
}

/** @param {AbortSignal} signal */
export function followOwnMatches(signal) {
  /** @type {{ player?: string, pages: MatchPage[] }} */
  let read = { pages: [] };
  let wantedPages = 1;
  const pages = () => (read.player === session.me?.id ? read.pages : []);

  const refresh = createRefresher(async () => {
    const player = session.me?.id;
    /** @type {MatchPage[]} */
    const pages = [];
    do {
      const cursor = pages.at(-1)?.next;
      pages.push(/** @type {MatchPage} */ (await request({ type: 'my_matches', cursor })));
    } while (pages.at(-1)?.next && pages.length < wantedPages && !signal.aborted);
    read = { player, pages };
  }, signal);

  /** The inbox says where it is one's turn among the matches that have not been read. */
  function refreshBoth() {
    refresh();
    if (hasMoreItems()) readMoreItems();
  }
  keepFresh(refreshBoth, signal);
  let told = progressInInbox();
  observeInbox(() => {
    const before = told;
    told = progressInInbox();
    if (told !== before) refreshBoth();
  }, signal);

  return {
    /** Those on the player's turn come first. @returns {MatchView[]} */
    list() {
      const all = pages().flatMap(({ matches }) => matches);
      return [...all.filter(isMyTurn), ...all.filter((match) => !isMyTurn(match))];
    },
    hasMore: () => Boolean(pages().at(-1)?.next),
    readMore() {
      wantedPages = pages().length + 1;
      refresh();
    },
  };
}
