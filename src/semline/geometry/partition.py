"""The frame divided into regions by some of the segments into which lines cut each other."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semline.core.arrays import Array
from semline.geometry.cells import Cell, cut_frame


@dataclass(frozen=True)
class Segment:
    line: int
    cells: tuple[int, int]


@dataclass(frozen=True)
class Arrangement:
    """Cells and segments in a fixed order, on which the simplified picture's file format relies."""

    lines: Array

    @cached_property
    def cells(self) -> list[Cell]:
        return sorted(cut_frame(self.lines), key=lambda cell: cell.sides)

    @cached_property
    def segments(self) -> list[Segment]:
        """Two cells touch exactly when one line separates them."""
        index = {cell.sides: i for i, cell in enumerate(self.cells)}
        return [
            Segment(line, (i, index[across]))
            for sides, i in index.items()
            for line in range(len(sides))
            if not sides[line] and (across := (*sides[:line], True, *sides[line + 1 :])) in index
        ]

    def regions(self, kept: Array) -> Array:
        """Each cell's region when only some segments remain, numbered in the order of the cells."""
        labels = np.arange(len(self.cells))
        for segment, is_kept in zip(self.segments, kept, strict=True):
            if not is_kept:
                low, high = sorted(labels[list(segment.cells)])
                labels[labels == high] = low
        return np.unique(labels, return_inverse=True)[1]

    def borders(self, regions: Array) -> Array:
        """Which segments lie between two different regions."""
        pairs = [segment.cells for segment in self.segments]
        return np.array([regions[one] != regions[other] for one, other in pairs], bool)
