// Changes to an account. None is safe to repeat blindly, so after a lost reply the server is asked
// what became of it.

/** @import { Player, Profile, Request } from '../protocol.js' */
import { t } from '../locales/catalogue.js';
import { api } from '../net/api.js';
import { isRefusal, Refusal } from '../net/refusal.js';
import { session } from '../net/session.js';
import { request } from '../net/socket.js';

const MOST_TRIES = 3;

/**
 * Succeeds only if the request was carried out, and is refused only if it was not.
 * @param {Request} body
 * @param {() => boolean | Promise<boolean>} hasLanded
 */
async function settle(body, hasLanded) {
  const unknown = () => new Error(t('account.outcome_unknown'));
  // One that has not landed may yet, so it is sent again rather than reported as failed.
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    try {
      await request(body);
      return;
    } catch (error) {
      const isInDoubt = error instanceof Refusal && error.mayHaveLanded;
      if (!isInDoubt && tries === 0) throw error;
      // The pong comes after a new socket's welcome.
      const landed = request({ type: 'ping' }).then(hasLanded);
      if (await landed.catch(() => Promise.reject(unknown()))) return;
      if (!isInDoubt && !isRefusal(error, 'offline', 'rate_limited')) throw error;
    }
  }
  throw unknown();
}

/**
 * @param {string} name
 * @param {string} password
 */
async function isPassword(name, password) {
  try {
    await request({ type: 'sign_in', name, password });
    return true;
  } catch (error) {
    if (isRefusal(error, 'wrong_password')) return false;
    throw error;
  }
}

/** @param {string} id */
async function isAccount(id) {
  try {
    /** @type {Profile} */
    const { player } = await api(`players/${id}`);
    return Boolean(player.account);
  } catch (error) {
    if (isRefusal(error, 'no_such_player')) return false;
    throw error;
  }
}

/**
 * @param {Player} me
 * @param {string} name
 * @param {string} password
 */
export function register({ id }, name, password) {
  return settle({ type: 'register', name, password }, () => isAccount(id));
}

/**
 * @param {Player} me
 * @param {string} password
 * @param {string} new_password
 */
export function changePassword({ name }, password, new_password) {
  return settle({ type: 'change_password', password, new_password }, () =>
    isPassword(name, new_password),
  );
}

/**
 * @param {Player} me
 * @param {string} password
 */
export function deleteAccount({ id }, password) {
  return settle({ type: 'delete_account', password }, async () => !(await isAccount(id)));
}

/**
 * @param {Player} me
 * @param {boolean} everywhere
 */
export function signOut({ id }, everywhere) {
  return settle({ type: 'sign_out', everywhere }, () => session.me?.id !== id);
}
