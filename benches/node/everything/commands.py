"""Every command."""

import os
import random
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import history
from everything.site import Site
from everything.timings import Timings
from server import HOST, Bench, Cost, Server

ROOT = Path(__file__).parents[3]
ENGINE = ROOT / "examples/engine.py"


def names(bench: Bench) -> set[str]:
    """The commands that the binary's help has."""
    text = subprocess.run([bench.binary, "--help"], capture_output=True, text=True, check=True)
    listed = text.stdout.partition("Commands:")[2].partition("Options:")[0]
    return {
        f"lastmove {name}"
        for name in re.findall(r"^  (\w+)", listed, re.MULTILINE)
        if name != "help"
    }


def run(bench: Bench, timings: Timings, variant: str, size: int, *words: object) -> None:
    """Times a command that must succeed. `size` is that of its input, if it has one."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as notes:
        began = time.perf_counter()
        # GNU time reports the command's own peak. A child of this process would begin with ours.
        with tempfile.NamedTemporaryFile("r") as peak:
            command = ["time", "-f", "%M", "-o", peak.name, bench.binary, *words]
            ran = subprocess.run(list(map(str, command)), stdout=output, stderr=notes, check=False)
            seconds, kibibytes = time.perf_counter() - began, peak.read().split()[-1]
        if ran.returncode != 0:
            notes.seek(0)
            raise RuntimeError(f"{words[0]} failed: {notes.read().decode()}")
        answer = os.fstat(output.fileno()).st_size
        cost = Cost(seconds, size or answer, int(kibibytes) << 10)
    timings.add(f"lastmove {words[0]}", variant, cost)


def time_without_server(bench: Bench, site: Site, timings: Timings, postgres: str | None) -> None:
    """Those that work on files. It copies the site to `postgres`, if that is given."""
    rng, size = random.Random(site.players), bench.database.stat().st_size
    database = ["--database", bench.database]
    timings.add("lastmove serve", "start-up", Cost(history.start_up_ms(bench) / 1_000, 0))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for game, most, count in (("euclid", 10**15, 100_000), ("paint-chain", 1_000, 10_000)):
            pairs = [
                f"{rng.randint(1, most)} {rng.randint(1, most)}" for _ in range(site.count(count))
            ]
            (folder / game).write_text("\n".join([str(len(pairs)), *pairs]))
            run(bench, timings, game, (folder / game).stat().st_size, "solve", game, folder / game)
        run(bench, timings, "", 0, "grundy", "--paint", 3, "--up-to", site.count(2_000))
        run(bench, timings, "", 0, "completions", "bash")
        run(bench, timings, "list", 0, "player", "list", *database)
        run(bench, timings, "find", 0, "player", "find", "egula", *database)
        run(bench, timings, "", size, "backup", folder / "backup.db", *database)
        run(
            bench,
            timings,
            "",
            size,
            "restore",
            folder / "backup.db",
            "--database",
            folder / "new.db",
        )
        if postgres:
            run(bench, timings, "", size, "copy", "--from", bench.database, "--to", postgres)

        # Their work is in positions, programs and duels, and not in bytes.
        largest, entrants = round(site.count(400) ** 0.5), round(site.count(16) ** 0.5) + 1
        examine = ["euclid", "--up-to", largest, "--", "python3", ENGINE]
        run(bench, timings, "", largest**2, "examine", *examine)
        run(bench, timings, "", entrants * (entrants - 1), "league", "euclid", *[ENGINE] * entrants)
        (folder / "hand-ins").mkdir()
        for number in range(site.count(3)):
            shutil.copy(
                ROOT / "tests/solutions/poj2348/right.cpp", folder / f"hand-ins/{number}.cpp"
            )
        run(bench, timings, "", site.count(3), "judge", "poj2348", folder / "hand-ins")


def time_with_server(bench: Bench, server: Server, site: Site, timings: Timings) -> None:
    """Those that talk to one."""
    url = ["--server", f"http://{HOST}:{server.port}"]
    with tempfile.NamedTemporaryFile(suffix=".json") as file:
        file.write(server.get(f"/api/matches/{site.long_match}"))
        file.flush()
        run(bench, timings, "", 0, "analyse", file.name)
    matches = ["--game", "euclid", "--against", "easy", "--matches", site.count(5)]
    run(bench, timings, "", site.count(5), "bot", *url, *matches, "--", "python3", ENGINE)
    brief = ["--players", 2 * site.count(50), "--ramp-up", 1, "--duration", 1]
    run(bench, timings, "", site.count(50), "load", *url, *brief)
