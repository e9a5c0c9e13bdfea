"""Carve a seeded split out of a data set that lacks it."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")


def carve(items: Sequence[Item], share: float, seed: int) -> tuple[list[Item], list[Item]]:
    """What remains, and a random share of at least one item."""
    order = np.random.default_rng(seed).permutation(len(items))
    taken = set(order[: max(1, round(share * len(items)))].tolist())
    return [item for i, item in enumerate(items) if i not in taken], [
        items[i] for i in sorted(taken)
    ]
