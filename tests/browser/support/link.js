/**
 * Stands between a page and its server, to lose messages as a bad network would. Pass `prepare` to
 * `visit`. Each new socket starts out sound.
 */
export function faultyLink() {
  let held = null;
  const link = {
    sockets: 0,
    sent: [],
    /** Whether requests reach the server, and whether its messages reach the page. */
    up: true,
    down: true,
    /** Picks requests that are lost on every socket. */
    drops: () => false,
    /** Changes a message from the server on its way. */
    alter: (message) => message,
    /** Delays the server's messages until `release`. */
    hold() {
      held = [];
    },
    release() {
      for (const deliver of held) deliver();
      held = null;
    },
    prepare: (page) =>
      page.routeWebSocket(/\/ws$/, (socket) => {
        const server = socket.connectToServer();
        Object.assign(link, { up: true, down: true, sockets: link.sockets + 1 });
        link.cut = (code) => Promise.all([socket.close({ code }), server.close()]);
        link.push = (message) => socket.send(JSON.stringify(message));
        socket.onMessage((text) => {
          link.sent.push(JSON.parse(text));
          if (link.up && !link.drops(link.sent.at(-1))) server.send(text);
        });
        server.onMessage((text) => {
          const deliver = () => socket.send(JSON.stringify(link.alter(JSON.parse(text))));
          if (held) held.push(deliver);
          else if (link.down) deliver();
        });
      }),
  };
  return link;
}
