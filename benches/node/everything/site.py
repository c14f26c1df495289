"""A site that has been in use for a while. Every count here is for 10,000 players, and grows with them."""

import random
import sqlite3
import string
import subprocess
import time
import uuid
from contextlib import closing
from dataclasses import dataclass

import history
from player import Player
from server import Bench, Json, Server

EUCLID: Json = {"kind": "euclid"}
CLOCK: Json = {"initial_ms": 600_000}
ARENA: Json = {"game": EUCLID, "format": "arena", "clock": CLOCK, "duration_ms": 3_600_000}
TASK: Json = {"game": {"kind": "euclid", "piles": [21, 7]}, "seat": 0, "bot": "perfect"}
TASKS = 5
PASSWORD = "for the benchmark"


@dataclass
class Site:
    """What the timed requests are about."""

    players: int
    # An account that has done much of everything, and that teaches and moderates.
    token: str = ""
    regular: str = ""
    long_match: str = ""
    group: str = ""
    assignment: str = ""
    pupil: str = ""
    tournament: str = ""
    entrant: str = ""
    duel: str = ""

    def count(self, usual: int) -> int:
        """So many at the usual size, and at least two."""
        return max(2, usual * self.players // 10_000)


def any_name(rng: random.Random) -> str:
    """One that nobody else has."""
    return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(8, 14))).title()


def old_id(rng: random.Random) -> bytes:
    """An id from the last year."""
    born = int(time.time() * 1_000) - rng.randrange(86_400_000, 365 * 86_400_000)
    return born.to_bytes(6, "big") + rng.randbytes(10)


def play_much(server: Server, site: Site, regular: Player, rng: random.Random) -> None:
    """Rated matches, some that are still in play, a long one, and blocks."""
    rival = Player(server)
    rival.ask({"type": "register", "name": any_name(rng), "password": PASSWORD})
    for number in range(site.count(100) + site.count(5)):
        about = {"match": regular.ask({"type": "create", "game": EUCLID, "rated": True})["match"]}
        view = rival.ask({"type": "join", **about})
        if number < site.count(100):
            for ply in (view["ply"], view["ply"] + 1):
                mover = rival if ply % 2 == view["you"] else regular
                view |= {"status": mover.ask(a_move(about, ply, {"multiple": 1}))["status"]}
                if view["status"] != "playing":
                    break
            else:
                rival.ask({"type": "resign", **about})
        for player in (regular, rival):
            player.ask({"type": "unwatch", **about})
    ring = {"kind": "paint_chain", "beads": 3 * site.count(30), "paint": 2}
    site.long_match = regular.ask({"type": "create", "game": ring, "seat": 0})["match"]
    about = {"match": site.long_match}
    rival.ask({"type": "join", **about})
    for ply in range(site.count(30)):
        (regular, rival)[ply % 2].ask(a_move(about, ply, {"start": 2 * ply}))
    rival.ask({"type": "resign", **about})
    rival.close()


def a_move(about: Json, ply: int, made: Json) -> Json:
    """The request."""
    return {"type": "move", **about, "ply": ply, "move": made}


def teach(server: Server, site: Site, teacher: Player, rng: random.Random) -> None:
    """Classes, one of them with a term's assignments, the last of which everyone has tried."""
    for number in range(site.count(3)):
        opened = teacher.ask({"type": "open_class", "title": f"Year {number}"})
    site.group = opened["class"]
    for week in range(site.count(12)):
        work = {"class": site.group, "title": f"Week {week}", "tasks": [TASK] * TASKS}
        site.assignment = teacher.ask({"type": "assign", **work})["assignment"]
    for _ in range(site.count(30)):
        pupil = Player(server)
        entry = {"type": "enrol", "code": opened["code"], "name": any_name(rng)}
        site.pupil = pupil.ask(entry)["you"]["id"]
        for task in range(TASKS):
            tried = pupil.ask({"type": "attempt", "assignment": site.assignment, "task": task})
            pupil.ask(a_move({"match": tried["match"]}, 0, {"multiple": rng.randint(1, 3)}))
        pupil.close()
        teacher.ask({"type": "ping"})


def host(server: Server, site: Site, regular: Player, rng: random.Random) -> None:
    """Finished tournaments, the last of them large. Its entrants are reported, muted and blocked."""
    for _ in range(site.count(20)):
        about = {"tournament": regular.ask({"type": "host", **ARENA})["tournament"]}
        regular.ask({"type": "call_off", **about})
        regular.ask({"type": "unfollow", **about})
    site.tournament = regular.ask({"type": "host", **ARENA})["tournament"]
    about = {"tournament": site.tournament}
    for _ in range(site.count(40)):
        entrant = Player(server, name=any_name(rng))
        entrant.ask({"type": "enter", **about})
        entrant.close()
        site.entrant = entrant.id
        regular.ask({"type": "moderate", "player": entrant.id, "action": "mute"})
        regular.ask({"type": "report", "player": entrant.id})
        regular.ask({"type": "block", "player": entrant.id})
    regular.ask({"type": "begin", **about})
    regular.ask({"type": "end", **about})
    duel = regular.ask({"type": "create", "game": EUCLID, "clock": CLOCK, "duel": True})
    site.duel = duel["match"]


def add_rows(database: sqlite3.Connection, site: Site, rng: random.Random) -> None:
    """What would take too long to play: guests, half of them with names, and duels."""
    (present,) = database.execute("SELECT count(*) FROM players").fetchone()
    names = [any_name(rng) if rng.random() < 0.5 else "" for _ in range(site.players - present)]
    guests = [
        (old_id(rng), name, name.lower() or None, None if name else rng.randint(1_000, 9_999))
        for name in names
    ]
    columns = "players (id, name, skeleton, guest_number, seen_at)"
    database.executemany(f"INSERT INTO {columns} VALUES (?, ?, ?, ?, 0)", sorted(guests))
    tournament = uuid.UUID(site.tournament).bytes
    entered = database.execute("SELECT player FROM entrants WHERE tournament = ?", [tournament])
    field = [row[0] for row in entered]
    duels = [(tournament, old_id(rng), *rng.sample(field, 2)) for _ in range(site.count(3_000))]
    columns = "duels (tournament, id, player_0, player_1, winner, won_by, points_0, points_1)"
    database.executemany(f"INSERT INTO {columns} VALUES (?, ?, ?, ?, 0, 0, 3, 0)", duels)


def fill(bench: Bench, players: int, rng: random.Random) -> Site:
    """Makes the bench's database. It has as many finished matches as players."""
    site = Site(players)
    with bench.serve() as server:
        history.play_seed(server, rng)
    with closing(sqlite3.connect(bench.database)) as database:
        history.multiply(database, (players - 1) // history.SEED_MATCHES, rng)
    with bench.serve() as server:
        regular = Player(server)
        regular.ask({"type": "register", "name": "Regular", "password": PASSWORD})
        site.token, site.regular = regular.token, regular.id
        promote = ["player", "promote", "Regular", "--database", str(bench.database)]
        subprocess.run([bench.binary, *promote], check=True, stdout=subprocess.DEVNULL)
        for activity in (play_much, teach, host):
            regular.close()
            regular = Player(server, token=site.token)
            activity(server, site, regular, rng)
        regular.close()
    with closing(sqlite3.connect(bench.database)) as database, database:
        add_rows(database, site, rng)
    return site
