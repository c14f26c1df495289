// A match on the page: the board on its felt, the seats, and the panels beside them.

/** @import { MatchView } from '../../protocol.js' */
/** @import { Scene, Step } from '../../games/interface.js' */
/** @import { Followed, Observer } from '../../state/matches.js' */
/** @import { Child } from '../../ui/dom.js' */
/** @import { Page } from '../../ui/router.js' */
import { GAMES, isKnown } from '../../games/index.js';
import { replay, stepAfter } from '../../games/line.js';
import { t } from '../../locales/catalogue.js';
import { isBetweenLegs, isSecret } from '../../state/duels.js';
import { follow, isMyTurn, play } from '../../state/matches.js';
import { h, part } from '../../ui/dom.js';
import { watchers } from '../../ui/icons.js';
import { button, loading } from '../../ui/parts.js';
import { navigate } from '../../ui/router.js';
import { createBoard, secretStart } from '../board.js';
import { deadEnd } from '../dead-end.js';
import { movesPanel } from '../moves.js';
import { startAndTerms } from '../players.js';
import { actionsPanel } from './actions.js';
import { createChat } from './chat.js';
import { checkLinkWhenLow, warnOfLowTime } from './clocks.js';
import { hintsPanel, verdictPanel } from './coach.js';
import { commentate } from './commentary.js';
import { endingPanel } from './ending.js';
import { invitationPanel } from './invitation.js';
import { followLegs, formatNote, legCountdown, legStrip } from './legs.js';
import { firstMatchTip, playForcedMoves, selfPlaying } from './newcomer.js';
import { reviewPanel } from './review.js';
import { seats } from './seats.js';
import { statusLine, tabTitle } from './status.js';

/**
 * What the panels share.
 * @typedef {object} Table
 * @property {Followed} followed
 * @property {AbortSignal} signal
 * @property {Step[]} steps The position after each number of moves.
 * @property {number | null} cursor The number of moves shown, or null to stay with the match.
 * @property {(cursor: number | null) => void} setCursor
 * @property {(ply: number) => void} goTo Like `setCursor`, but a live match's end is null.
 * @property {() => void} noteUse Notes that the reader has just done something here.
 * @property {() => boolean} isStudying Whether a spectator is looking at an earlier move.
 * @property {(id: string) => void} goToLeg
 * @property {Observer[]} observers Also called when the cursor moves, with the match twice.
 *   This is where a panel asks for what it will draw.
 * @property {((scene: Scene, match: MatchView) => Partial<Scene> | null)[]} overlays Each may add
 *   to what the board shows.
 * @property {(ply: number, match: MatchView) => Child} [note] Goes beside a move in the list.
 */

/**
 * Called once for a table. What it returns is called at every redraw.
 * @typedef {(table: Table) => (match: MatchView) => Child} Panel
 */

/** How long a reader may pause over a move or a line. */
const IN_USE_MS = 20_000;

/** @type {Panel[]} */
const SIDE_PANELS = [reviewPanel, hintsPanel, verdictPanel, actionsPanel, movesPanel];

/** @param {string} id */
const showLeg = (id) => navigate(`/match/${id}`, { replace: true });

/**
 * @param {string} id
 * @param {Page} page
 * @param {AbortSignal} [signal] Ends the table before its page.
 * @param {(id: string) => void} [goToLeg] Called when a duel has moved on to its second leg.
 */
export function createTable(id, page, signal = page.signal, goToLeg = showLeg) {
  const followed = follow(id, signal);
  let usedAt = -Infinity;
  /** @type {Table} */
  const table = {
    followed,
    signal,
    steps: [],
    cursor: null,
    setCursor(cursor) {
      table.cursor = cursor;
      table.noteUse();
      if (followed.match) changed(followed.match, followed.match);
    },
    goTo(ply) {
      // A finished match has no live end to return to, and its last move is reviewed too.
      const isLive = ply >= table.steps.length - 1 && !followed.match?.result;
      table.setCursor(isLive ? null : Math.max(followed.match?.opening ?? 0, ply));
    },
    noteUse() {
      usedAt = performance.now();
    },
    isStudying: () => followed.match?.you === null && table.cursor !== null,
    goToLeg,
    observers: [],
    overlays: [],
  };

  /** @type {Observer} */
  function changed(match, before) {
    if (!isKnown(match)) return;
    table.steps = isSecret(match) ? [] : replay(match, table.steps);
    for (const observer of table.observers) observer(match, before);
  }

  followed.observers.add(changed);
  const board = createBoard();
  const invitation = invitationPanel(table);
  const ending = endingPanel(table);
  const chat = createChat(table);
  const tip = firstMatchTip(table);
  const panels = SIDE_PANELS.map((panel) => panel(table));
  followLegs(table);
  commentate(table);
  playForcedMoves(table);
  warnOfLowTime(table);
  checkLinkWhenLow(table);

  function draw() {
    const { match, problem } = followed;
    if (!match) return problem ? deadEnd(t('match.none'), problem) : loading();
    if (!isKnown(match)) return deadEnd(t('match.none'), t('match.unknown_game'));
    page.title = tabTitle(match);
    return h(
      'div.match',
      // Between the legs, everything stays where it was.
      {
        key: id,
        'data-shows': match.status === 'waiting' && !isBetweenLegs(match) ? null : 'table',
        class: { [isBetweenLegs(match) ? 'playing' : match.status]: true, duel: match.duel },
      },
      h(
        'div.match-head',
        null,
        heading(match),
        seats(followed, match),
        legStrip(match),
        h(
          'div.match-news',
          null,
          chat.sign(match),
          part(() => statusLine(table, match)),
        ),
        tip(match),
        invitation(match),
      ),
      h(
        'div.felt.table',
        { class: { [match.game.kind]: true, 'my-turn': isMyTurn(match) } },
        isSecret(match) ? secretStart() : board(sceneOf(table, match)),
        ending(match),
      ),
      h(
        'div.match-side',
        null,
        formatNote(match),
        panels.map((panel) => panel(match)),
        chat.panel(match),
      ),
    );
  }

  /** Whether the reader is stepping through the moves, or writing, and has not wandered off. */
  const isInUse = () =>
    (table.cursor !== null || chat.isWriting()) && performance.now() - usedAt < IN_USE_MS;

  return { followed, draw, isInUse, isStudying: table.isStudying, setCursor: table.setCursor };
}

/** @param {MatchView} match */
function heading(match) {
  return h(
    'div.match-title',
    null,
    h('h1', null, GAMES[match.game.kind].name()),
    h('p', null, startAndTerms(match)),
    watchers(match.presence.spectators),
  );
}

/** @param {Table} table */
function backToLive(table) {
  /** @param {MouseEvent} event */
  const back = ({ currentTarget }) => {
    // This button is about to go, and would take the focus with it.
    const board = /** @type {Element} */ (currentTarget).closest('.board');
    /** @type {HTMLElement | null | undefined} */ (board?.querySelector('.surface'))?.focus({
      preventScroll: true,
    });
    table.setCursor(null);
  };
  return button(t('moves.back_to_live'), back, { look: 'primary', icon: 'last' });
}

/**
 * @param {Table} table
 * @param {MatchView} match
 * @returns {Scene}
 */
function sceneOf(table, match) {
  const { followed, steps, cursor, overlays } = table;
  const { game } = match;
  const { pending } = followed;
  const ply = cursor ?? match.ply;
  const step = steps[ply] ?? { position: match.position, last: null };
  const isPending = cursor === null && pending !== null;
  const mayMove = cursor === null && !pending && isMyTurn(match);
  /** @type {Scene} */
  const scene = {
    game,
    ...(isPending ? stepAfter(game, step, pending.move, ply) : step),
    turn: ply % 2,
    pending: isPending,
    seated: match.you !== null && (match.status === 'playing' || isBetweenLegs(match)),
    ...(match.status === 'playing' && { standIn: cursor === null ? null : backToLive(table) }),
    ...(isBetweenLegs(match) && { standIn: legCountdown(table, match) }),
    isSelfPlaying: Boolean(selfPlaying(table, match)),
    onMove: mayMove ? (move) => play(followed, move) : null,
  };
  return Object.assign(scene, ...overlays.map((overlay) => overlay(scene, match)));
}
