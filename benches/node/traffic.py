"""The scenarios that `lastmove load` drives."""

import argparse
import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager

from server import HOST, Bench, Json, Server, running

SAMPLE_SECONDS = 15
# Long enough for the clocks to end every abandoned timed match.
SETTLING_SECONDS = 45
NEW_SOCKETS_A_SECOND = 750
# After a ramp-up as long as a match, matches begin and end at a steady rate.
MATCH_SECONDS = 15


@contextmanager
def measuring(bench: Bench, server: Server, flags: list[str]) -> Iterator[Json]:
    """Enters as the generator's window opens. The report is filled in on leaving."""
    command = [str(bench.binary), "load", "--server", f"http://{HOST}:{server.port}"]
    with running([*command, "--public", "--json", *flags], None, subprocess.PIPE) as load:
        assert load.stderr is not None
        notes = ""
        while not (line := load.stderr.readline()).startswith("Measuring"):
            if not line:
                raise RuntimeError(f"the generator did not start measuring:\n{notes}")
            notes += line
        report: Json = {}
        yield report
        output, notes = load.communicate()
        if load.returncode != 0:
            raise RuntimeError(f"the run failed:\n{notes}{output}")
        report.update(json.loads(output))


def sockets(bench: Bench, part: str, count: int, flags: list[str]) -> Json:
    """Players or entrants: the generator's report, and the server's costs over the same window."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--duration", type=int, default=30)
    ramp_up = max(MATCH_SECONDS, count // NEW_SOCKETS_A_SECOND)
    parser.add_argument("--ramp-up", type=int, default=ramp_up)
    times, flags = parser.parse_known_args(flags)
    flags += [part, str(count)]
    flags += ["--duration", str(times.duration), "--ramp-up", str(times.ramp_up)]
    with bench.serve() as server:
        idle = server.resident_bytes()
        with measuring(bench, server, flags) as report:
            before, cpu_before = server.metrics(), server.cpu_seconds()
            time.sleep(times.duration)
            cpu, resident = server.cpu_seconds() - cpu_before, server.resident_bytes()
            after = server.metrics()
    moves, commits = (after[n] - before[n] for n in ("moves_total", "commit_seconds_count"))
    costs = {
        "cpu_us_per_move": round(cpu * 1e6 / moves, 1),
        "cpu_share": round(cpu / times.duration, 3),
        "moves_per_commit": round(moves / commits, 2),
        "idle_resident_bytes": idle,
        "resident_bytes": resident,
        "resident_bytes_per_connection": (resident - idle) // report["sockets"],
    }
    return {"server": costs, "load": report}


def churn(bench: Bench, seconds: int, flags: list[str]) -> Json:
    """Abandoned matches: what the server holds as they go on, and after they have stopped."""
    if not any(flag.startswith("--churn") for flag in flags):
        flags = [*flags, "--churn", "50"]
    flags = [*flags, "--players", "0", "--ramp-up", "0", "--duration", str(seconds)]
    samples = []
    with bench.serve() as server:
        idle = holdings(server)
        with measuring(bench, server, flags) as report:
            began = time.monotonic()
            for second in [*range(SAMPLE_SECONDS, seconds, SAMPLE_SECONDS), seconds]:
                time.sleep(max(0.0, began + second - time.monotonic()))
                samples.append({"second": second, **holdings(server)})
        time.sleep(SETTLING_SECONDS)
        return {"idle": idle, "samples": samples, "settled": holdings(server), "load": report}


def holdings(server: Server) -> dict[str, int]:
    """Everything that would grow if something leaked."""
    metrics = server.metrics()
    return {
        "resident_bytes": server.resident_bytes(),
        "descriptors": server.descriptors(),
        **{name: int(metrics[name]) for name in ("tasks", "matches", "connections")},
    }
