"""Plays one match against a built-in bot, speaking the WebSocket protocol directly.

pip install websockets
python3 examples/client.py ws://127.0.0.1:7070/ws --game euclid --against hard
"""

import argparse
import json
import sys
from typing import Any

from websockets.sync.client import ClientConnection, connect

from engine import choose


def receive(socket: ClientConnection, *types: str) -> dict[str, Any]:
    """The next message of one of these types. A client must ignore those that it doesn't know."""
    while True:
        message: dict[str, Any] = json.loads(socket.recv())
        if message["type"] == "error":
            sys.exit(f"{message['code']}: {message['message']}")
        if message["type"] in types:
            return message


def play(socket: ClientConnection, kind: str, level: str) -> None:
    socket.send(json.dumps({"type": "hello", "name": "Python client", "engine": True}))
    receive(socket, "welcome")
    socket.send(json.dumps({"type": "create", "game": {"kind": kind}, "bot": level}))
    match = receive(socket, "match")
    print(f"Match {match['match']}: seat {match['you']} in {match['game']}")

    answered = None
    while match["status"] != "finished":
        # The same turn can be shown twice, and `ply` tells one from the next.
        if match["turn"] == match["you"] and match["ply"] != answered:
            answered = match["ply"]
            move = choose(match["game"], match["position"])
            print(f"{match['position']} -> {move}")
            request = {"type": "move", "match": match["match"], "ply": answered, "move": move}
            socket.send(json.dumps(request))
        # A `state` holds the fields that changed, and a `match` holds them all.
        match |= receive(socket, "state", "match")

    result = match["result"]
    verdict = {None: "No result", match["you"]: "Won"}.get(result["winner"], "Lost")
    print(f"{verdict} ({result['reason']})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Play one match against a built-in bot.")
    parser.add_argument("url", help="the server's socket, such as ws://127.0.0.1:7070/ws")
    parser.add_argument("--game", default="paint_chain", help="paint_chain or euclid")
    parser.add_argument("--against", default="hard", help="easy, medium, hard or perfect")
    arguments = parser.parse_args()
    with connect(arguments.url) as connection:
        play(connection, arguments.game, arguments.against)
