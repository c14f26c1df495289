/** @import { Contest } from '../state/tournaments.js' */
/** @import { Page, View } from '../ui/router.js' */

import { t } from '../locales/catalogue.js';
import { parseWhole } from '../locales/format.js';
import { session } from '../net/session.js';
import { deadEnd } from '../panels/dead-end.js';
import { createTable } from '../panels/table/index.js';
import { createTaskStrip } from '../panels/task-strip.js';
import { tournamentStrip } from '../panels/tournament.js';
import { admitOnSharedDevice } from '../state/at-device.js';
import { endSeekForTimedMatch } from '../state/lobby.js';
import { isPlayingTimed, putOnScreen } from '../state/on-screen.js';
import { noteLeaving } from '../state/running.js';
import { returnAfterDuel } from '../state/tournament-legs.js';
import { followTournament } from '../state/tournaments.js';
import { navigate, rewriteAddress } from '../ui/router.js';
import { readId } from './ids.js';

/**
 * One address serves as a match's invitation, its board, its stands and its replay.
 * @type {View}
 */
export default function matchPage(page) {
  const id = readId(page.params.id ?? '');
  if (!id) {
    page.title = t('match.none');
    return () => deadEnd(t('match.none'), t('error.no_such_match'));
  }
  if (id !== page.params.id) rewriteAddress(`/match/${id}`);
  const move = parseWhole(page.query.get('move') ?? '');
  const table = createTable(id, page);
  const { followed } = table;
  putOnScreen(followed, page.signal);
  const player = () => session.me?.id;
  let seenBy = player();
  page.signal.addEventListener('abort', () => {
    if (followed.match && seenBy === player()) noteLeaving(followed.match);
  });
  followed.observers.add(({ status, rematch, you, time_control, ply, opening }, before) => {
    // It may be the match of another of this device's pupils.
    if (!before && you === null && followed.match?.private && !admitOnSharedDevice(page)) return;
    if (!before && move && move > opening && move <= ply) table.setCursor(move);
    page.holdsWork = status !== 'waiting';
    seenBy = player();
    if (isPlayingTimed()) endSeekForTimedMatch();
    // Only a rematch agreed before one's eyes is followed, or no earlier match could be replayed.
    if (!rematch.next || !before || before.rematch.next || table.isStudying()) return;
    // The inbox brings a player who is away once they are back, and the server waits until then.
    if (!document.hidden || you === null || !time_control) navigate(`/match/${rematch.next}`);
  });
  const strip = createStrip(table, page);
  return () => [strip(), table.draw()];
}

/**
 * The tournament, if the match turns out to be a leg in one, or the task that it is a try at.
 * @param {ReturnType<typeof createTable>} table
 * @param {Page} page
 */
function createStrip(table, page) {
  const { signal } = page;
  /** @type {Contest | null} */
  let contest = null;
  /** @type {ReturnType<typeof createTaskStrip> | null} */
  let task = null;
  table.followed.observers.add((match) => {
    const { duel, attempt } = match;
    if (attempt) task ??= createTaskStrip(attempt, match, page);
    if (contest || !duel?.tournament) return;
    contest = followTournament(duel.tournament, signal);
    returnAfterDuel(contest, table, signal);
  });
  return () => {
    const { match } = table.followed;
    return contest && match ? tournamentStrip(contest, match) : task?.();
  };
}
