// Ways into a match.

import { t } from '../locales/catalogue.js';
/** @import { Request } from '../protocol.js' */
/** @import { MessageOf } from '../net/socket.js' */
import { request } from '../net/socket.js';
import { notifyFailure } from '../ui/announce.js';
import { navigate } from '../ui/router.js';
import { perTab } from '../ui/storage.js';
import { unaidedMatch } from './fair-play.js';
import { unseek } from './lobby.js';

/** @typedef {Omit<Extract<Request, { type: 'create' }>, 'type' | 'key'>} Setup */

/** @type {Promise<string> | null} */
let entering = null;

/** `crypto.randomUUID` is missing on plain-http addresses. */
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/**
 * Sends a request that is answered with a match, and goes there. Clicks made meanwhile share it,
 * so a slow link starts one match.
 * @param {Request} body
 */
export function enter(body) {
  unseek();
  entering ??= request(body)
    .then((reply) => {
      const { match } = /** @type {MessageOf<'match'>} */ (reply);
      if (body.type === 'create') perTab.set('created', match);
      navigate(`/match/${match}`);
      return match;
    })
    .finally(() => {
      entering = null;
    });
  return entering;
}

/**
 * Creates a match and goes to it. A refusal is thrown, for a form to show.
 * @param {Setup} setup
 */
export async function createMatch(setup) {
  // Its moves would be verdicts on the position. A dealt start has only its kind.
  if (setup.bot && Object.keys(setup.game).length > 1 && unaidedMatch())
    throw new Error(t('withheld.no_bot'));
  return enter({ type: 'create', key: randomKey(), ...setup });
}

/**
 * Like `createMatch`, with the free seat kept for one player.
 * @param {string} player
 * @param {Omit<Setup, 'bot'>} terms
 */
export function challenge(player, terms) {
  return enter({ type: 'challenge', key: randomKey(), player, ...terms });
}

/**
 * Like `createMatch`, for a lone button: a refusal is shown as a notice.
 * @param {Setup} setup
 */
export function startMatch(setup) {
  return createMatch(setup).catch(notifyFailure);
}

/** @param {string} id */
export function takeSeat(id) {
  return enter({ type: 'join', match: id }).catch(notifyFailure);
}

/** @param {string} id */
export function wasCreatedInThisTab(id) {
  return perTab.get('created') === id;
}
