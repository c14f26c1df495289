/** @import { View } from '../ui/router.js' */
import { createTable } from '../panels/table/index.js';
import { navigate } from '../ui/router.js';

/**
 * One address serves as a match's invitation, its board, its stands and its replay.
 * @type {View}
 */
export default function matchPage(page) {
  const { followed, draw } = createTable(page.params.id ?? '', page);
  followed.observers.add(({ rematch }, before) => {
    // Only a rematch agreed before one's eyes is followed, or no earlier match could be replayed.
    if (rematch.next && before && !before.rematch.next) navigate(`/match/${rematch.next}`);
  });
  return draw;
}
