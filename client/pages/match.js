/** @import { View } from '../ui/router.js' */
import { t } from '../locales/catalogue.js';
import { session } from '../net/session.js';
import { deadEnd } from '../panels/dead-end.js';
import { createTable } from '../panels/table/index.js';
import { endSeekForTimedMatch } from '../state/lobby.js';
import { isPlayingTimed, putOnScreen } from '../state/on-screen.js';
import { noteLeaving } from '../state/running.js';
import { navigate, rewriteAddress } from '../ui/router.js';

const ID = /([\da-f]{8})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{12})(?![\da-f])/;

/**
 * An id as the server writes it. On its way, a link may lose its dashes or its case, or take in the
 * punctuation around it.
 * @param {string} text
 */
function readId(text) {
  return ID.exec(text.replace(/%[\da-f]{2}/gi, '').toLowerCase())
    ?.slice(1)
    .join('-');
}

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
  const { followed, draw } = createTable(id, page);
  putOnScreen(followed, page.signal);
  const player = () => session.me?.id;
  let seenBy = player();
  page.signal.addEventListener('abort', () => {
    if (followed.match && seenBy === player()) noteLeaving(followed.match);
  });
  followed.observers.add(({ rematch, you, time_control }, before) => {
    seenBy = player();
    if (isPlayingTimed()) endSeekForTimedMatch();
    // Only a rematch agreed before one's eyes is followed, or no earlier match could be replayed.
    if (!rematch.next || !before || before.rematch.next) return;
    // The inbox brings a player who is away once they are back, and the server waits until then.
    if (!document.hidden || you === null || !time_control) navigate(`/match/${rematch.next}`);
  });
  return draw;
}
