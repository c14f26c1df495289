"""Just enough of a WebSocket client to play on loopback."""

import json
import random
import socket
import time

from server import HOST, TIMEOUT_SECONDS, Cost, Json, Server

TEXT, CLOSE, PING, PONG = 0x1, 0x8, 0x9, 0xA


class Player:
    """A socket that has said `hello`, as a new guest unless that has a token."""

    def __init__(self, server: Server, **hello: object) -> None:
        self.socket = socket.create_connection((HOST, server.port), TIMEOUT_SECONDS)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.sendall(
            f"GET /ws HTTP/1.1\r\nHost: {HOST}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
            f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
        )
        self.reader = self.socket.makefile("rb")
        while self.reader.readline().strip():
            pass
        welcome = self.ask({"type": "hello", **hello})
        self.id: str = welcome["player"]["id"]
        self.token: str = welcome["token"]

    def close(self) -> None:
        """Hangs up."""
        self.reader.close()
        self.socket.close()

    def ask(self, request: Json) -> Json:
        """The reply to a request that must succeed. Other messages are passed over."""
        began = time.perf_counter()
        self._send(TEXT, json.dumps({**request, "ref": 0}).encode())
        while not (text := self._receive()).endswith(b'"ref":0}'):
            pass
        self.last = Cost(time.perf_counter() - began, len(text))
        message: Json = json.loads(text)

        if message["type"] == "error":
            raise RuntimeError(f"{request['type']} was refused: {message['message']}")
        return message

    def _send(self, opcode: int, payload: bytes) -> None:
        size = len(payload)
        length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2, "big")
        # A mask of zeros leaves the payload as it is.
        self.socket.sendall(bytes([0x80 | opcode]) + length + bytes(4) + payload)

    def _receive(self) -> bytes:
        while len(head := self.reader.read(2)) == 2 and head[0] & 0xF != CLOSE:
            opcode, size = head[0] & 0xF, head[1]
            if size >= 126:
                size = int.from_bytes(self.reader.read(2 if size == 126 else 8), "big")
            payload = self.reader.read(size)
            if opcode == PING:
                self._send(PONG, payload)
            elif opcode == TEXT:
                return payload
        raise ConnectionError("the server closed the socket")


def any_move(game: Json, position: Json, rng: random.Random) -> Json:
    """A legal move, at random."""
    if "piles" in position:
        return {"multiple": rng.randint(1, max(position["piles"]) // min(position["piles"]))}
    twice, free = position["ring"] * 2, "." * game["paint"]
    return {"start": rng.choice([n for n in range(game["beads"]) if twice.startswith(free, n)])}


def play(host: Player, guest: Player | None, terms: Json, rng: random.Random) -> None:
    """Plays a whole match, against the bot if there is no guest."""
    view = host.ask({"type": "create", **terms, **({} if guest else {"bot": "medium"})})
    about, game, seats = {"match": view["match"]}, view["game"], [host, host]
    if guest:
        view = guest.ask({"type": "join", **about})
        seats[view["you"]] = guest
    while view["status"] == "playing":
        if guest or view["turn"] == view.get("you"):
            made = any_move(game, view["position"], rng)
            move = {"type": "move", **about, "ply": view["ply"], "move": made}
            view = seats[view["turn"]].ask(move)
        else:
            view = host.ask({"type": "watch", **about})
    for player in set(seats):
        player.ask({"type": "unwatch", **about})
