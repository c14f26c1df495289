// A report on a class, which the server does not push.

/** @import { Request } from '../../protocol.js' */
/** @import { Page } from '../../ui/router.js' */
import { keepFresh, request } from '../../net/socket.js';
import { followClass } from '../../state/classroom.js';
import { createRefresher, isPassing } from '../../state/loading.js';
import { messageOf } from '../../ui/announce.js';
import { addStylesheet } from '../../ui/dom.js';
import { readId } from '../ids.js';

await addStylesheet(new URL('../../styles/class-report.css', import.meta.url));

const PERIOD_MS = 20_000;

/**
 * Reads it again now and then, and whenever the class changes or the tab comes back.
 * @template T
 * @param {Page} page
 * @param {(id: string) => Request} ask Is given the class's.
 */
export function followReport(page, ask) {
  const id = readId(page.params.id ?? '') ?? '';
  const room = followClass(id, page.signal);
  /** @type {{ view: T | null, problem: string | null }} */
  let known = { view: null, problem: null };
  const refresh = createRefresher(async () => {
    try {
      known = { view: /** @type {T} */ (await request(ask(id))), problem: null };
    } catch (error) {
      if (isPassing(error)) throw error;
      known = { view: null, problem: messageOf(error) };
    }
  }, page.signal);
  keepFresh(refresh, page.signal);
  room.observers.add((_, before) => before && refresh());
  const timer = setInterval(() => document.hidden || refresh(), PERIOD_MS);
  page.signal.addEventListener('abort', () => clearInterval(timer));
  return () => ({ room: room.view, view: known.view, problem: room.problem ?? known.problem });
}
