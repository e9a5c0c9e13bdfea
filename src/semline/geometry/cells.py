"""The convex cells into which lines cut the frame."""

from dataclasses import dataclass

from semline.base.arrays import Array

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


def _split(cell: Cell, line: list[float]) -> list[Cell]:
    x1, y1, x2, y2 = line
    heights = [(x2 - x1) * (y - y1) - (y2 - y1) * (x - x1) for x, y in cell.corners]
    if min(heights) > -_ON_LINE or max(heights) < _ON_LINE:
        return [Cell(cell.corners, (*cell.sides, max(heights) >= _ON_LINE))]
    above: list[Point] = []
    below: list[Point] = []
    for (p, q), here, there in zip(cell.edges, heights, heights[1:] + heights[:1], strict=True):
        if here > -_ON_LINE:
            above.append(p)
        if here < _ON_LINE:
            below.append(p)
        if min(here, there) <= -_ON_LINE and max(here, there) >= _ON_LINE:
            share = here / (here - there)
            crossing = (p[0] + share * (q[0] - p[0]), p[1] + share * (q[1] - p[1]))
            above.append(crossing)
            below.append(crossing)
    return [Cell(above, (*cell.sides, True)), Cell(below, (*cell.sides, False))]


def cut_frame(lines: Array) -> list[Cell]:
    cells = [Cell([(0, 0), (1, 0), (1, 1), (0, 1)], ())]
    for line in lines.tolist():
        cells = [part for cell in cells for part in _split(cell, line)]
    return cells
