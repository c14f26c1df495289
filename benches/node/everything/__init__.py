"""Times every request, route and command on a site of a usual size, and on one ten times as large.

It fails if the server has one that is not timed here. A new request goes in `requests.py`, a route
in `routes.py` and a command in `commands.py`; whatever they grow with goes in `site.py`.
"""

import random
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import urlsplit

from everything import commands, requests, routes, site
from everything.timings import Timings
from server import Bench, Cost

ROUNDS = 5
# A time below this is the cost of asking at all, and its growth is noise.
NOTICEABLE_SECONDS = 0.002


@contextmanager
def scratch_database(postgres: str | None) -> Iterator[str | None]:
    """The URL of a new database on that server, which is dropped afterwards."""
    if postgres is None:
        yield None
        return
    name = f"bench_{uuid.uuid4().hex}"
    subprocess.run(["psql", "-q", postgres, "-c", f"CREATE DATABASE {name}"], check=True)
    try:
        yield urlsplit(postgres)._replace(path=f"/{name}").geturl()
    finally:
        subprocess.run(["psql", "-q", postgres, "-c", f"DROP DATABASE {name} (FORCE)"], check=True)


def time_all(bench: Bench, players: int, postgres: str | None, seed: int) -> dict[str, Cost]:
    """The median cost of each thing, on a site with so many players."""
    timings, rng = Timings(), random.Random(seed)
    filled = site.fill(bench, players, rng)
    with scratch_database(postgres) as url:
        commands.time_without_server(bench, filled, timings, url)
        with bench.serve(url) as server:
            for _ in range(ROUNDS):
                requests.time_all(server, filled, timings, rng)
                routes.time_all(server, filled, timings, rng)
            commands.time_with_server(bench, server, filled, timings)
            names = requests.names(server) | routes.names() | commands.names(bench)
    untimed = names - timings.names() - (set() if postgres else {"lastmove copy"})
    if untimed:
        raise RuntimeError(f"these are not timed: {', '.join(sorted(untimed))}")
    return timings.medians()


def measure(bench: Bench, players: int, postgres: str | None) -> str:
    """A table, which begins with whatever grows fastest beside its answer."""
    seed = random.randrange(1 << 32)
    usual, large = (
        time_all(replace(bench, database=bench.database.with_stem(str(size))), size, postgres, seed)
        for size in (players, 10 * players)
    )

    def excess(name: str) -> float:
        growth = large[name].seconds / max(usual[name].seconds, NOTICEABLE_SECONDS)
        return growth / max(1.0, large[name].bytes / max(1, usual[name].bytes))

    def row(name: str) -> str:
        costs = usual[name], large[name]
        cells = [f"{cost.seconds * 1_000:.1f}" for cost in costs] + [f"{c.bytes:,}" for c in costs]
        peak = large[name].peak_bytes
        return (
            f"| {name} | {' | '.join(cells)} | {excess(name):.1f} | {peak >> 20 if peak else ''} |"
        )

    head = f"| seed {seed} | ms | at 10× | bytes | at 10× | growth beyond the bytes' | MiB at 10× |"
    rows = map(row, sorted(usual, key=excess, reverse=True))
    return "\n".join([head, "|---" * 7 + "|", *rows])
