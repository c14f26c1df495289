// Keeping one of the moderators' answers current.

/** @import { Child } from '../../ui/dom.js' */
import { t } from '../../locales/catalogue.js';
import { isRefusal } from '../../net/refusal.js';
import { session } from '../../net/session.js';
import { keepFresh, listen } from '../../net/socket.js';
import { createRefresher } from '../../state/loading.js';
import { button, loading } from '../../ui/parts.js';

/**
 * Asks for the pages that the reader has turned to, now and every so often.
 * @template {object} Page
 * @param {(before: Page | undefined) => Promise<Page>} ask
 * @param {AbortSignal} signal
 * @param {number} everyMs
 */
export function keepReading(ask, signal, everyMs) {
  /** @type {Page[] | null} */
  let shown = null;
  let wanted = 1;
  let restarts = 0;
  const hasMore = (/** @type {Page | undefined} */ page) =>
    Boolean(page && 'next' in page && page.next);

  const refresh = createRefresher(async () => {
    if (!session.isModerator) return;
    const began = restarts;
    /** @type {Page[]} */
    const pages = [];
    try {
      do pages.push(await ask(pages.at(-1)));
      while (hasMore(pages.at(-1)) && pages.length < wanted && !signal.aborted);
    } catch (error) {
      // A `welcome` is about to say so.
      if (isRefusal(error, 'not_allowed')) return;
      throw error;
    }
    if (began === restarts) shown = pages;
  }, signal);
  keepFresh(refresh, signal);
  listen(({ type }) => type === 'welcome' && refresh(), signal);
  const timer = setInterval(() => document.hidden || refresh(), everyMs);
  signal.addEventListener('abort', () => clearInterval(timer));

  function readMore() {
    wanted = (shown?.length ?? 0) + 1;
    refresh();
  }

  return {
    refresh,
    /** For when `ask` has come to ask something else. */
    restart() {
      [shown, wanted] = [null, 1];
      restarts++;
      refresh();
    },
    draw: (/** @type {(pages: Page[]) => Child} */ view) =>
      shown
        ? [
            view(shown),
            hasMore(shown.at(-1)) && button(t('moderation.more'), readMore, { class: 'older' }),
          ]
        : loading(),
  };
}
