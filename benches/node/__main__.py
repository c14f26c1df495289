"""Measures one Lastmove node on loopback, and prints the figures. Needs Linux and two cores.

    python3 benches/node target/release/lastmove sockets 15000
    python3 benches/node target/release/lastmove arena 2000
    python3 benches/node target/release/lastmove churn 600
    python3 benches/node target/release/lastmove history 1000000
    python3 benches/node target/release/lastmove everything 10000

The server has one core and a new SQLite file under TMPDIR, which should be on a real disk. This
script and `lastmove load` have another core. Further flags go to `lastmove load`.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

import everything
import history
import traffic
from server import Bench


def main() -> None:
    """Runs the scenario that the arguments name."""
    parser = argparse.ArgumentParser(
        prog="benches/node",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("binary", type=Path)
    parser.add_argument("scenario", choices=["sockets", "arena", "churn", "history", "everything"])
    parser.add_argument("size", type=int, help="sockets, entrants, seconds, matches or players")
    parser.add_argument("--postgres", metavar="URL", help="a server on which to time everything")
    args, flags = parser.parse_known_args()
    if not args.binary.is_file():
        parser.error(f"there is no binary at {args.binary}")
    if args.size < 1:
        parser.error("the size must be positive")
    if args.scenario in ("history", "everything") and flags:
        parser.error(f"{args.scenario} takes no {flags[0]}")
    server_core, *others = sorted(os.sched_getaffinity(0))
    if not others:
        sys.exit("The server and the generator each need a core.")
    os.sched_setaffinity(0, others[-1:])

    with tempfile.TemporaryDirectory(prefix="lastmove-bench-") as folder:
        bench = Bench(args.binary.resolve(), Path(folder, "bench.db"), server_core)
        if args.scenario == "sockets":
            figures = traffic.sockets(bench, "--players", args.size, flags)
        elif args.scenario == "arena":
            figures = traffic.sockets(bench, "--entrants", args.size, flags)
        elif args.scenario == "churn":
            figures = traffic.churn(bench, args.size, flags)
        elif args.scenario == "everything":
            print(everything.measure(bench, args.size, args.postgres))
            return
        else:
            figures = history.measure(bench, args.size)
    print(json.dumps({"scenario": args.scenario, **figures}, indent=2))


if __name__ == "__main__":
    main()
