import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';

/**
 * Serves `target` under `prefix` on another loopback port, and nothing outside it. While
 * `dropsUpgrade` is set on the result, it passes a WebSocket on as an ordinary request.
 */
export async function startProxy(target, prefix) {
  const settings = { dropsUpgrade: false };
  const { hostname: host, port } = new URL(target);
  const inner = ({ url }) => (url.startsWith(prefix) ? url.slice(prefix.length - 1) : null);

  const proxy = createServer((asked, answer) => {
    const path = inner(asked);
    if (!path) return answer.writeHead(404).end();
    const { method, headers } = asked;
    const forwarded = request({ host, port, path, method, headers }, (reply) => {
      reply.pipe(answer.writeHead(reply.statusCode, reply.headers));
    });
    asked.pipe(forwarded.on('error', () => answer.destroy()));
  });

  proxy.on('upgrade', (asked, socket) => {
    if (!inner(asked)) return socket.destroy();
    const server = connect(port, host);
    if (settings.dropsUpgrade) {
      delete asked.headers.upgrade;
      asked.headers.connection = 'close';
    }
    const headers = Object.entries(asked.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    server.write(`GET ${inner(asked)} HTTP/1.1\r\n${headers.join('')}\r\n`);
    socket.on('error', () => server.destroy());
    server.on('error', () => socket.destroy());
    socket.pipe(server).pipe(socket);
  });

  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const close = () => proxy.close().closeAllConnections();
  return Object.assign(settings, { port: proxy.address().port, close });
}
