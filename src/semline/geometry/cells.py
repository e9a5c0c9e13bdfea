"""The convex cells into which lines cut the frame."""

from collections.abc import Iterator
from dataclasses import dataclass

from semline.core.arrays import Array

Point = tuple[float, float]
_ON_LINE = 1e-10


@dataclass(frozen=True)
class Cell:
    corners: list[Point]
    sides: tuple[bool, ...]  # for each line, whether the cell is on its positive side

    @property
    def edges(self) -> list[tuple[Point, Point]]:
        return list(zip(self.corners, self.corners[1:] + self.corners[:1], strict=True))

    @property
    def area(self) -> float:
        return sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in self.edges) / 2


def _heights(corners: list[Point], line: list[float]) -> list[float]:
    x1, y1, x2, y2 = line
    return [(x2 - x1) * (y - y1) - (y2 - y1) * (x - x1) for x, y in corners]


def _halves(corners: list[Point], heights: list[float]) -> tuple[list[Point], list[Point]]:
    above: list[Point] = []
    below: list[Point] = []
    following = zip(corners[1:] + corners[:1], heights[1:] + heights[:1], strict=True)
    for p, here, (q, there) in zip(corners, heights, following, strict=True):
        if here > -_ON_LINE:
            above.append(p)
        if here < _ON_LINE:
            below.append(p)
        if min(here, there) <= -_ON_LINE and max(here, there) >= _ON_LINE:
            share = here / (here - there)
            crossing = (p[0] + share * (q[0] - p[0]), p[1] + share * (q[1] - p[1]))
            above.append(crossing)
            below.append(crossing)
    return above, below


def cut_frame_bits(lines: Array) -> Iterator[tuple[Cell, int]]:
    """Each cell without its `sides`, and those as bits, the first line's lowest.

    A cell tries only the lines that cross the one that it was cut from, so the work grows with the
    number of cells, and not with that times the number of lines.
    """
    ends = lines.tolist()
    frame: list[Point] = [(0, 0), (1, 0), (1, 1), (0, 1)]
    waiting = [(frame, 0, list(range(len(ends))))]
    while waiting:
        corners, bits, candidates = waiting.pop()
        crossing = []
        for index in candidates:
            heights = _heights(corners, ends[index])
            if max(heights) >= _ON_LINE:
                if min(heights) <= -_ON_LINE:
                    crossing.append(index)
                else:
                    bits |= 1 << index
        if crossing:
            first, *others = crossing
            above, below = _halves(corners, _heights(corners, ends[first]))
            waiting += [(below, bits, others), (above, bits | 1 << first, others)]
        else:
            yield Cell(corners, ()), bits


def cut_frame(lines: Array) -> list[Cell]:
    return [
        Cell(cell.corners, tuple(bool(bits >> index & 1) for index in range(len(lines))))
        for cell, bits in cut_frame_bits(lines)
    ]
