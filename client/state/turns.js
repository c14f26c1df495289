// The player's turns in the matches that this socket follows. The server leaves them out of the
// inbox's news, since each match's own news says whose turn it is.

/** @import { InboxItem, MatchView } from '../protocol.js' */
import { keepFresh, listen } from '../net/socket.js';
import { FOR_EVER } from './feed.js';

const MOST_DISMISSED = 100;
/** How long a turn outlasts leaving its match, by when the inbox has it from the server. */
const HANDOVER_MS = 500;

/**
 * Those in play, each with its item if it is the player's turn.
 * @type {Map<string, { view: MatchView, item?: InboxItem }>}
 */
const followed = new Map();
/** The latest that this tab dismissed, by id. @type {string[]} */
let dismissed = [];
/** @type {Set<() => void>} */
export const turnObservers = new Set();

/**
 * Brings an inbox's turns up to date.
 * @param {InboxItem[]} items
 */
export function withTurns(items) {
  const turns = [...followed.values()].flatMap(({ item }) =>
    item && !dismissed.includes(item.id) ? item : [],
  );
  return [
    ...items.filter(({ kind, match }) => kind !== 'your_turn' || !followed.has(match)),
    ...turns.map((turn) => items.find(({ id }) => id === turn.id) ?? turn),
  ];
}

/** @param {string} id */
export function dismissTurn(id) {
  if (id.startsWith('your_turn')) dismissed = [id, ...dismissed].slice(0, MOST_DISMISSED);
}

/**
 * The item that the server would send.
 * @param {MatchView} view
 * @returns {InboxItem}
 */
function itemOf({ match, ply, game, time_control, rated, you, seats, duel }) {
  return {
    id: `your_turn.${match.replaceAll('-', '')}.${ply + 1}`,
    kind: 'your_turn',
    match,
    at: Date.now(),
    game,
    time_control,
    rated,
    you,
    opponent: seats[you === 0 ? 1 : 0],
    result: null,
    cause: null,
    duel: Boolean(duel),
    duel_result: null,
    tournament: duel?.tournament ?? null,
  };
}

/**
 * @param {string} id
 * @param {MatchView} [view] Left out once it is not followed.
 */
function update(id, view) {
  const { view: before, item: old } = followed.get(id) ?? {};
  if (view && before && view.seq < before.seq) return;
  if (view?.status === 'playing' && view.you !== null) {
    const isSame = view.ply === before?.ply && view.turn === before.turn;
    const item = isSame ? old : view.turn === view.you ? itemOf(view) : undefined;
    followed.set(id, { view, item });
  } else followed.delete(id);
  if (followed.get(id)?.item !== old) for (const observer of turnObservers) observer();
}

listen((message) => {
  if (message.type === 'match') return update(message.match, message);
  if (message.type !== 'state' && message.type !== 'unwatched') return;
  const { match } = message;
  const known = followed.get(match);
  if (!known) return;
  if (message.type === 'state') update(match, { ...known.view, ...message });
  else if (!known.item) update(match);
  else setTimeout(() => followed.get(match) === known && update(match), HANDOVER_MS);
});
keepFresh((isNewSocket) => isNewSocket && followed.clear(), FOR_EVER);
