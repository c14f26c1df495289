// Follows a match that is being played, and moves on when it ends or stalls.

/** @import { MatchView } from '../protocol.js' */
/** @import { View } from '../ui/router.js' */
import { isKnown } from '../games/index.js';
import { t } from '../locales/catalogue.js';
import { listen } from '../net/socket.js';
import { deadEnd } from '../panels/dead-end.js';
import { exhibitionButton } from '../panels/exhibition.js';
import { openShare } from '../panels/share.js';
import { createTable } from '../panels/table/index.js';
import { isBetweenLegs } from '../state/duels.js';
import { followLobby, lobby } from '../state/lobby.js';
import { h, redraw } from '../ui/dom.js';
import { button, iconButton, loading } from '../ui/parts.js';

/** How long a match stays on once it has ended or been deserted. */
const LINGER_MS = 5000;
/** How long one stays on without a move, while a better one has them. */
const QUIET_MS = 10_000;
/** How long a match counts as being played after a move, and stays on once it is asked for. */
const RECENT_MS = 60_000;

/** @param {MatchView} match */
const hasMoves = ({ ply, opening }) => ply > opening;

const liveMatches = () => lobby.latest?.live.filter(isKnown) ?? [];

/** @type {View} */
export default function channel(page) {
  /** @type {(ReturnType<typeof createTable> & { off: AbortController }) | null} */
  let showing = null;
  /** When the match last moved, ended or was in use, and until when it may be quiet. */
  let activeAt = 0;
  let heldUntil = 0;
  /** When each live match was last seen to move. @type {Map<string, { ply: number, at: number }>} */
  let moved = new Map();

  /**
   * @param {string} id
   * @param {number} [holdMs]
   */
  function tuneTo(id, holdMs = 0) {
    showing?.off.abort();
    const off = new AbortController();
    showing = { ...createTable(id, page, off.signal, (next) => tuneTo(next)), off };
    showing.followed.observers.add(({ ply, status }, before) => {
      if (ply !== before?.ply || status !== before.status) activeAt = performance.now();
    });
    activeAt = performance.now();
    heldUntil = activeAt + holdMs;
    redraw();
  }

  function noteMoves() {
    moved = new Map(
      liveMatches().map(({ match, ply }) => {
        const seen = moved.get(match) ?? { ply, at: -Infinity };
        return [match, seen.ply === ply ? seen : { ply, at: performance.now() }];
      }),
    );
  }

  /**
   * Only play is a reason to leave a match that is still on, so stalled ones never take turns.
   * @param {MatchView} match
   */
  function livelierThan(match) {
    const live = liveMatches();
    const place = live.findIndex(({ match: id }) => id === match.match);
    const since = Math.max(activeAt, performance.now() - RECENT_MS);
    const isPlayed = (/** @type {MatchView} */ other) =>
      (moved.get(other.match)?.at ?? -Infinity) > since;
    if (!hasMoves(match)) return live.find(isPlayed) ?? live.find(hasMoves);
    return (place < 0 ? live : live.slice(0, place)).find(isPlayed);
  }

  /** The id of the match to change to, if it is time. */
  function successor() {
    const live = liveMatches();
    if (!showing) return live[0]?.match;
    const { id, match, problem } = showing.followed;
    const sequel = match?.duel?.result ? null : match?.duel?.next;
    if (sequel || match?.rematch.next) return sequel ?? match?.rematch.next;
    const now = performance.now();
    if (match && isBetweenLegs(match) && now - activeAt < RECENT_MS) return undefined;
    const others = live.filter((other) => other.match !== id);
    const isDeserted = others.length === live.length && !match?.presence.seats.every(Boolean);
    if (problem || match?.result || isDeserted) {
      return now - activeAt > LINGER_MS ? others[0]?.match : undefined;
    }
    const mayLeave = match && match.you === null && now > Math.max(heldUntil, activeAt + QUIET_MS);
    return mayLeave ? livelierThan(match)?.match : undefined;
  }

  function choose() {
    noteMoves();
    if (showing?.isInUse() || document.querySelector('dialog[open]')) {
      activeAt = performance.now();
      return;
    }
    const id = successor();
    if (id) tuneTo(id);
  }

  /** The live match after this one, going round. */
  function nextInTurn() {
    const ids = liveMatches().map(({ match }) => match);
    const id = showing?.followed.id ?? '';
    const next = ids[(ids.indexOf(id) + 1) % ids.length];
    return next === id ? undefined : next;
  }

  const timer = setInterval(choose, 500);
  followLobby(page.signal);
  listen(({ type }) => (type === 'lobby' || type === 'lobby_changes') && choose(), page.signal);
  page.signal.addEventListener('abort', () => {
    clearInterval(timer);
    showing?.off.abort();
  });
  page.title = t('channel.title');

  return () => {
    if (!showing) {
      const explanation = t('channel.waiting');
      return lobby.latest
        ? deadEnd(t('channel.quiet'), explanation, exhibitionButton())
        : loading();
    }
    const next = nextInTurn();
    return [
      h(
        'div.on-air',
        null,
        h('strong.eyebrow', null, t('channel.title')),
        h('a', { href: `#/match/${showing.followed.id}` }, t('channel.stay')),
        iconButton('link', t('share.button'), () => openShare(t('channel.title'), '/channel')),
        button(t('channel.next'), () => next && tuneTo(next, RECENT_MS), {
          look: 'quiet',
          icon: 'last',
          'aria-disabled': !next,
        }),
      ),
      showing.draw(),
    ];
  };
}
