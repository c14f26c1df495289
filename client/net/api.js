import { t } from '../locales/catalogue.js';
import { Refusal } from './refusal.js';

const PATIENCE_MS = 15_000;

/**
 * Calls an HTTP route: a GET, or a POST when there is a body.
 * @template T
 * @param {string} path What follows `api/`.
 * @param {unknown} [body]
 * @returns {Promise<T>}
 */
export async function api(path, body) {
  const post = body !== undefined && {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  const response = await fetch(`api/${path}`, {
    signal: AbortSignal.timeout(PATIENCE_MS),
    ...post,
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  throw new Refusal(
    answer?.message ? answer : { code: 'unavailable', message: t('net.unreachable') },
  );
}
