"""How reads fare as finished matches pile up.

A seed of real matches is played, and then copied back in time, each copy with players of its own.
Every table grows in proportion: each 200 matches bring 36 guests and 4 rated accounts.
"""

import random
import sqlite3
import statistics
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from player import Player, play
from server import Bench, Json, Server

KINDS = ("paint_chain", "euclid")
CLOCK = {"initial_ms": 180_000, "increment_ms": 2_000}
# Each round is 4 new guests and 20 matches: 5 rated, 5 timed, 6 untimed and 4 against the bot.
ROUNDS, SEED_MATCHES = 10, 200
TABLES = ("players", "tokens", "matches", "events", "seats", "ratings", "rating_changes")
PAGE = 20
# The server works out the lobby anew once it is older than half a second.
LOBBY_SECONDS = 0.6

Row = dict[str, Any]


def play_seed(server: Server, rng: random.Random) -> None:
    """Fills a new database with the matches that are to be copied."""
    accounts = [Player(server) for _ in range(4)]
    for name, player in zip(("Ada", "Ben", "Cai", "Dee"), accounts, strict=True):
        player.ask({"type": "register", "name": name, "password": "for the benchmark"})
    for turn in range(ROUNDS):
        guests = accounts if turn == 0 else [Player(server) for _ in range(4)]
        for number in range(SEED_MATCHES // ROUNDS):
            terms: Json = {"game": {"kind": KINDS[(turn + number) % 2]}}
            host, guest = rng.sample(accounts if number < 5 else guests, 2)
            terms |= {"rated": number < 5, "clock": CLOCK if number < 10 else None}
            play(host, guest if number < 16 else None, terms, rng)
        for player in set(guests) - set(accounts):
            player.close()
    for player in accounts:
        player.close()


def earlier(uuid: bytes, millis: int, rng: random.Random) -> bytes:
    """A version 7 id that is older by so much, with new random bits."""
    born = int.from_bytes(uuid[:6], "big") - millis
    return born.to_bytes(6, "big") + uuid[6:9] + rng.randbytes(7)


def copy_seed(seed: dict[str, list[Row]], age: int, rng: random.Random) -> dict[str, list[Row]]:
    """The seed again, `age` hours earlier and between other players."""
    ids = {
        r["id"]: earlier(r["id"], age * 3_600_000, rng) for r in seed["players"] + seed["matches"]
    }
    copy = {table: [dict(row) for row in rows] for table, rows in seed.items()}
    seated: dict[bytes, list[bytes]] = {}
    for row in seed["seats"]:
        seated.setdefault(row["match_id"], []).append(row["player"])
    for row in copy["events"]:
        for player in seated[row["match_id"]]:
            row["body"] = row["body"].replace(player, ids[player])
    for row in copy["players"]:
        if row["account"]:
            row.update(name=f"{row['name']} {age}", account=f"{row['account']}{age}")
    for row in copy["ratings"]:
        row["value"] += rng.gauss(0, 100)
    for rows in copy.values():
        for column in rows[0].keys() & {"id", "player", "match_id"}:
            for row in rows:
                row[column] = ids[row[column]]
    return copy


def multiply(database: sqlite3.Connection, copies: int, rng: random.Random) -> None:
    """Adds copies of the seed, oldest first as a server would have stored them."""
    database.row_factory = sqlite3.Row
    seed = {t: [dict(row) for row in database.execute(f"SELECT * FROM {t}")] for t in TABLES}
    database.execute("PRAGMA synchronous = OFF")
    for age in range(copies, 0, -1):
        with database:
            for table, rows in copy_seed(seed, age, rng).items():
                values = ", ".join(f":{column}" for column in rows[0])
                database.executemany(f"INSERT INTO {table} VALUES ({values})", rows)
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def median_ms(work: Callable[[], object], runs: int, pause: float = 0.0) -> float:
    """The median time that `work` takes."""
    times = []
    for _ in range(runs):
        time.sleep(pause)
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return round(statistics.median(times) * 1_000, 3)


def start_up_ms(bench: Bench) -> float:
    """From starting the process until /readyz agrees."""
    began = time.perf_counter()
    with bench.serve():
        return round((time.perf_counter() - began) * 1_000, 3)


def time_reads(server: Server, account: str) -> dict[str, float]:
    """Medians, with a full lobby, after checking that each list has something to show."""
    host, guest = Player(server), Player(server)
    for number in range(42):
        made = host.ask({"type": "create", "game": {"kind": KINDS[number % 2]}})
        if number < 12:
            guest.ask({"type": "join", "match": made["match"]})

    def visit_lobby() -> None:
        lobby = guest.ask({"type": "lobby"})
        guest.ask({"type": "leave_lobby"})
        if not (lobby["open"] and lobby["live"]):
            raise RuntimeError("the lobby is empty")

    def time_list(path: str, field: str, least: int) -> float:
        if len(server.get_json(path)[field]) < least:
            raise RuntimeError(f"{path} has fewer than {least} {field}")
        return median_ms(lambda: server.get(path), 101)

    return {
        "lobby": median_ms(visit_lobby, 15, LOBBY_SECONDS),
        "waiting": time_list("/api/matches?status=waiting", "matches", PAGE),
        "finished": time_list("/api/matches?status=finished", "matches", PAGE),
        "history": time_list(f"/api/matches?player={account}", "matches", PAGE),
        "leaderboard": time_list("/api/leaderboard/euclid", "leaders", 4),
    }


def measure(bench: Bench, matches: int) -> Json:
    """Stores that many finished matches, rounded up to whole seeds, and times the reads."""
    rng = random.Random(1)
    with bench.serve() as server:
        play_seed(server, rng)
    with closing(sqlite3.connect(bench.database)) as database:
        multiply(database, (matches - 1) // SEED_MATCHES, rng)
        rows = {t: database.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in TABLES}
        middle = "SELECT player FROM ratings ORDER BY player LIMIT 1 OFFSET ?"
        account = database.execute(middle, [rows["ratings"] // 2]).fetchone()[0].hex()
    size = bench.database.stat().st_size
    start_up = statistics.median(start_up_ms(bench) for _ in range(11))
    with bench.serve() as server:
        reads = time_reads(server, account)
    return {
        "rows": rows,
        "bytes": size,
        "bytes_per_match": round(size / rows["matches"]),
        "median_ms": {"start_up": start_up, **reads},
    }
