"""Hierarchical merging: remove the weakest boundary again and again."""

import heapq
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from semline.core.arrays import Array
from semline.segmentation.adjacency import Adjacency


@dataclass(slots=True)
class _Border:
    total: float  # strength times length
    length: int
    parts: list[int]


def merge_levels(adjacency: Adjacency, strengths: Array, below: float = np.inf) -> Array:
    """[boundaries] the strength at which each vanishes, so any threshold leaves closed regions.

    When two regions merge, their borders with a common neighbour become one, of mean strength.
    Merging stops at `below`, and the boundaries that remain have that level.
    """
    borders: dict[int, dict[int, _Border]] = defaultdict(dict)
    queue = []
    rows = zip(
        adjacency.pairs.tolist(), strengths.tolist(), adjacency.lengths.tolist(), strict=True
    )
    for index, ((first, second), strength, length) in enumerate(rows):
        borders[first][second] = borders[second][first] = _Border(
            strength * length, length, [index]
        )
        queue.append((strength, first, second, length))
    heapq.heapify(queue)
    levels = np.full(len(strengths), below)
    while queue and queue[0][0] < below:
        level, kept, gone, length = heapq.heappop(queue)
        border = borders[kept].get(gone)
        if border is None or border.length != length:  # an entry that a merge has outdated
            continue
        levels[border.parts] = level
        if len(borders[kept]) < len(borders[gone]):
            kept, gone = gone, kept
        del borders[kept][gone], borders[gone][kept]
        for other, moved in borders.pop(gone).items():
            del borders[other][gone]
            if existing := borders[kept].get(other):
                moved = _Border(
                    existing.total + moved.total,
                    existing.length + moved.length,
                    existing.parts + moved.parts,
                )
            borders[kept][other] = borders[other][kept] = moved
            heapq.heappush(queue, (moved.total / moved.length, kept, other, moved.length))
    return levels
