import { t } from '../locales/catalogue.js';
import { PASSING } from './blocked.js';
import { Refusal } from './refusal.js';
import { savedToken } from './session.js';
import { watchLink } from './socket.js';

const PATIENCE_MS = 15_000;

/**
 * Calls an HTTP route: a GET, or a POST when there is a body.
 * @template T
 * @param {string} path What follows `api/`.
 * @param {unknown} [body]
 * @param {{ asPlayer?: boolean }} [options] `asPlayer` is for what only a class may read.
 * @returns {Promise<T>}
 */
export async function api(path, body, { asPlayer = false } = {}) {
  const token = asPlayer ? savedToken() : null;
  let reply = await call(path, body, token);
  // No route changes anything, so a call that went down with the link is made again.
  if (reply.wasCutOff) reply = await call(path, body, token);
  const { status, answer } = reply;
  if (status === 200 && answer) return answer;
  if (answer?.message) throw new Refusal(answer);
  const isFinal = status >= 400 && status < 500 && !PASSING.includes(status);
  throw new Refusal(
    isFinal
      ? { code: 'bad_message', message: t('net.not_understood') }
      : { code: 'unavailable', message: t('net.unreachable') },
  );
}

/**
 * @param {string} path
 * @param {unknown} body
 * @param {string | null} token
 */
async function call(path, body, token) {
  const post = body !== undefined && {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  const off = new AbortController();
  const limit = setTimeout(() => off.abort(), PATIENCE_MS);
  let wasCutOff = false;
  watchLink(() => {
    wasCutOff = true;
    off.abort();
  }, off.signal);
  const proof = token && { headers: { 'lastmove-token': token } };
  const response = await fetch(`api/${path}`, { signal: off.signal, ...proof, ...post }).catch(
    () => null,
  );
  const extension = response?.ok && /\.(txt|xlsx)(\?|$)/.exec(path)?.[1];
  const reading = extension ? (extension === 'txt' ? 'text' : 'blob') : 'json';
  const answer = await response?.[reading]().catch(() => null);
  clearTimeout(limit);
  off.abort();
  return { status: response?.status ?? 0, answer, wasCutOff };
}
