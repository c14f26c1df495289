/** @import { View } from '../ui/router.js' */
import { t } from '../locales/catalogue.js';
import { deadEnd } from '../panels/dead-end.js';
import { createTable } from '../panels/table/index.js';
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
  followed.observers.add(({ rematch }, before) => {
    // Only a rematch agreed before one's eyes is followed, or no earlier match could be replayed.
    if (rematch.next && before && !before.rematch.next) navigate(`/match/${rematch.next}`);
  });
  return draw;
}
