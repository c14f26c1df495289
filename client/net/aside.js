// One request as another player, on a socket of its own, so that a refusal leaves the tab as it was.

/** @import { Message, Request } from '../protocol.js' */
import { t } from '../locales/catalogue.js';
import { Refusal } from './refusal.js';
import { openSocket } from './socket.js';

const PATIENCE_MS = 15_000;

/**
 * @param {string | null} token A guest's, or null for a new guest.
 * @param {Request} body
 * @param {(token: string) => void} onWelcome Is told the guest's token before `body` is sent.
 * @returns {Promise<Message>}
 */
export function askAs(token, body, onWelcome) {
  const socket = openSocket();
  if (!socket) return Promise.reject(new Refusal({ code: 'offline', message: t('net.blocked') }));
  const send = (/** @type {Request} */ sent) =>
    socket.send(JSON.stringify({ ...sent, ref: sent.type }));
  /** @type {Promise<Message>} */
  const answered = new Promise((resolve, reject) => {
    const fail = () => reject(new Refusal({ code: 'offline', message: t('net.unreachable') }));
    setTimeout(fail, PATIENCE_MS);
    socket.onclose = fail;
    socket.onopen = () => send({ type: 'hello', token });
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === 'error') reject(new Refusal(message));
      else if (message.ref === body.type) resolve(message);
      else if (message.ref !== 'hello') return;
      // A guest who has since made an account is reached only by signing in.
      else if (message.player.account) reject(new Refusal({ code: 'bad_token', message: '' }));
      else {
        onWelcome(message.token);
        send(body);
      }
    };
  });
  return answered.finally(() => socket.close());
}
