"""What has been timed so far."""

from collections import defaultdict

from player import Player
from server import Cost, Json


class Timings:
    """Costs by name. A name may end with a variant, after a colon."""

    def __init__(self) -> None:
        self.costs: dict[str, list[Cost]] = defaultdict(list)

    def add(self, name: str, variant: str, cost: Cost) -> None:
        """Notes one more."""
        self.costs[f"{name}: {variant}" if variant else name].append(cost)

    def ask(self, player: Player, kind: str, variant: str = "", /, **fields: object) -> Json:
        """Times a request, once the news that came before it has been read."""
        player.ask({"type": "ping"})
        reply = player.ask({"type": kind, **fields})
        self.add(kind, variant, player.last)
        return reply

    def names(self) -> set[str]:
        """Without their variants."""
        return {name.partition(":")[0] for name in self.costs}

    def medians(self) -> dict[str, Cost]:
        """Of each name's times."""
        return {
            name: sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]
            for name, costs in self.costs.items()
        }
