"""Times `lastmove judge` on 30 C++ hand-ins, and `lastmove league` on 40 engines.

Run it from the repository's root, after `cargo build --release`.
"""

import itertools
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

BINARY = sys.argv[1] if len(sys.argv) > 1 else "target/release/lastmove"
# What most contest programs begin with, and most of their time to compile.
HEADER = "#include <bits/stdc++.h>\n"
ENDLESS = "int main() { for (volatile bool on = true; on;); }"


def timed(*arguments: str | Path) -> tuple[float, Any]:
    began = time.monotonic()
    ran = subprocess.run([BINARY, *arguments, "--json"], stdout=subprocess.PIPE, check=False)
    return time.monotonic() - began, json.loads(ran.stdout)


def judge(problem: str, folder: Path) -> None:
    """The tests' solutions in turn, and two that never end."""
    solutions = sorted(Path("tests/solutions", problem).glob("*.cpp"))
    sources = [file.read_text() for file in itertools.islice(itertools.cycle(solutions), 28)]
    for number, source in enumerate([ENDLESS, ENDLESS, *sources]):
        (folder / f"{number}.cpp").write_text(HEADER + source)
    seconds, report = timed("judge", problem, folder)
    verdicts = Counter(program["verdict"] for program in report["programs"])
    print(f"judge {problem}: {seconds:.1f} s, {dict(verdicts)}")


def league(game: str, folder: Path) -> None:
    """No two are the same file, so none is spared its work."""
    engine = Path("examples/engine.py").read_text()
    for number in range(40):
        (folder / f"bot{number}.py").write_text(f"{engine}\n# {number}\n")
    seconds, report = timed("league", game, folder)
    ranks = Counter(standing["rank"] for standing in report["standings"])
    print(f"league {game}: {seconds:.1f} s, ranks {dict(ranks)}")


for name in ["hdu3980", "poj2348"]:
    with tempfile.TemporaryDirectory() as scratch:
        judge(name, Path(scratch))
for name in ["paint-chain", "euclid"]:
    with tempfile.TemporaryDirectory() as scratch:
        league(name, Path(scratch))
