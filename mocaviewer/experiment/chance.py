"""Random choices that come out the same on every machine and in every release."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")


class Chance:
    """Built on `Random.random` alone, the one sequence that Python promises to keep. numpy promises none."""

    def __init__(self, seed: str) -> None:
        generator = random.Random()
        generator.seed(seed, version=2)
        self.fraction = generator.random

    def coin(self) -> bool:
        return self.fraction() < 0.5

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self.fraction())

    def one_of(self, items: Sequence[Item]) -> Item:
        return items[int(self.fraction() * len(items))]

    def best(self, items: Iterable[Item], cost: Callable[[Item], Any]) -> Item:
        """One of the items that cost least."""
        costed = [(cost(item), item) for item in items]
        least = min(price for price, _ in costed)
        cheapest = [item for price, item in costed if price == least]
        return self.one_of(cheapest)
