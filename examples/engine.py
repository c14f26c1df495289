"""A perfect engine for both games.

lastmove examine paint-chain --up-to 16 -- python3 examples/engine.py
"""

import json
import re
import sys
from functools import cache
from typing import Any


def euclid(piles: list[int]) -> int:
    """Take the most, unless that leaves piles further apart than the golden ratio."""
    small, large = sorted(piles)
    most, rest = divmod(large, small)
    gives_a_win = rest > 0 and small * (small - rest) > rest * rest
    return most - 1 if gives_a_win and most > 1 else most


@cache
def value(row: int, paint: int) -> int:
    """The Grundy value of a row: the smallest that no move in it can leave."""
    # Shortest first, so that the recursion stays shallow.
    parts = [value(length, paint) for length in range(row - paint + 1)]
    left = {a ^ b for a, b in zip(parts, reversed(parts), strict=True)}
    return min(set(range(len(left) + 1)) - left)


def paint_chain(ring: str, paint: int) -> int:
    """Leave rows whose values xor to 0, or else paint anywhere."""
    # Cutting the ring at a painted bead keeps whole the row that wraps past bead 0.
    cut = len(ring) - len(ring.lstrip("."))
    found = re.finditer(r"\.+", ring[cut:] + ring[:cut])
    rows = [(cut + row.start(), len(row[0])) for row in found]
    total = 0
    for _, length in rows:
        total ^= value(length, paint)
    start = 0
    for first, length in rows:
        for before in range(length - paint + 1):
            start = (first + before) % len(ring)
            left = value(before, paint) ^ value(length - paint - before, paint)
            if total ^ value(length, paint) ^ left == 0:
                return start
    return start


def choose(game: dict[str, Any], position: dict[str, Any]) -> dict[str, int]:
    if game["kind"] == "euclid":
        return {"multiple": euclid(position["piles"])}
    return {"start": paint_chain(position["ring"], game["paint"])}


if __name__ == "__main__":
    for line in sys.stdin:
        turn = json.loads(line)
        print(json.dumps(choose(turn["game"], turn["position"])), flush=True)
