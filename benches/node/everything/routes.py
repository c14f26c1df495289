"""Every HTTP route."""

import random
import re
import time
from pathlib import Path

from everything.site import Site
from everything.timings import Timings
from server import Cost, Json, Server

SOURCE = Path(__file__).parents[3] / "src/server/web/routes.rs"


def names() -> set[str]:
    """The routes that the source has, but for the socket's, which `hello` times."""
    return set(re.findall(r'\.route\(\s*"([^"]+)"', SOURCE.read_text())) - {"/ws"}


def time_all(server: Server, site: Site, timings: Timings, rng: random.Random) -> None:
    """Each of them at least once, over a new connection."""

    def get(route: str, *values: str, query: str = "", post: Json | None = None) -> bytes:
        path = re.sub(r"\{.*?\}", "{}", route).format(*values) + (query and f"?{query}")
        began = time.perf_counter()
        body = server.get(path, server.metrics_port if route == "/metrics" else None, post)
        cost = Cost(time.perf_counter() - began, max(len(body), len(str(post))))
        timings.add(route, re.sub(r"=[^&]*", "", query), cost)
        return body

    for route in ("/manifest.json", "/healthz", "/readyz", "/metrics"):
        get(route)
    for name in ("matches", "tournaments", "problems", "site", "schema"):
        get(f"/api/{name}")
    build = re.findall(r"static/(\w+)/main.js", get("/").decode())[0]
    get("/static/{build}/{*path}", build, "main.js")
    get("/m/{*id}", site.long_match)
    get("/t/{*id}", site.tournament)
    get("/p/{*id}", f"euclid/3/{rng.randrange(1 << 30)}")
    get("/r/{*id}", "euclid/7/23")
    get("/embed/match/{id}", site.long_match)
    get("/embed/tournament/{id}", site.tournament)
    get("/embed/channel")
    get("/api/qr", query="text=" + "x" * site.count(30))

    get("/api/matches", query=f"player={site.regular}")
    get("/api/matches", query="status=finished&order=ended")
    get("/api/matches/{id}", site.long_match)
    get("/api/duels/{id}", site.duel)
    get("/api/players/{player}", site.regular)
    get("/api/tournaments", query="status=finished")
    for ending in ("", "/duels", "/highlights", "/standings.csv", "/standings.xlsx"):
        get("/api/tournaments/{id}" + ending, site.tournament)
    get("/api/tournaments/{id}/duels", site.tournament, query=f"player={site.entrant}")

    long = server.get_json(f"/api/matches/{site.long_match}")
    get("/api/analyse", post={"game": long["game"], "moves": long["moves"]})
    for kind in ("paint_chain", "euclid"):
        for name in ("leaderboard", "deal", "lessons", "charts"):
            get(f"/api/{name}/{{kind}}", kind)
        get("/api/puzzles/{kind}", kind, query=f"difficulty=5&seed={rng.randrange(1 << 30)}")
        get("/api/puzzles/{kind}/daily", kind)
        get("/api/rush/{kind}", kind)
    get("/api/problems/{name}/input.txt", "poj2348")
    get("/api/problems/{name}/check", "poj2348", post={"output": "Stan wins\n" * site.count(100)})
