"""Hold out a seeded split of a data set that lacks it."""

from collections.abc import Sequence
from itertools import compress
from typing import TypeVar

import numpy as np

from semline.core.arrays import Array

Item = TypeVar("Item")


def _divide(items: Sequence[Item], taken: Array) -> tuple[list[Item], list[Item]]:
    is_taken = np.isin(np.arange(len(items)), taken)
    return list(compress(items, ~is_taken)), list(compress(items, is_taken))


def hold_out(items: Sequence[Item], share: float, seed: int) -> tuple[list[Item], list[Item]]:
    """What remains, and a random share of at least one item."""
    order = np.random.default_rng(seed).permutation(len(items))
    return _divide(items, order[: max(1, round(share * len(items)))])


def hold_out_fold(
    items: Sequence[Item], fold: int, folds: int, seed: int
) -> tuple[list[Item], list[Item]]:
    """What remains, and one of several random parts that hold each item once."""
    order = np.random.default_rng(seed).permutation(len(items))
    return _divide(items, np.array_split(order, folds)[fold])
