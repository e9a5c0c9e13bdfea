"""What detection returns."""

import os
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PIL import Image

from semline.core.arrays import Array
from semline.datasets.records import Record
from semline.geometry.lines import angles, as_lines
from semline.photos.drawing import draw_lines, to_jpeg
from semline.photos.reading import Source, read_picture


@dataclass(frozen=True)
class Line:
    """A line from frame to frame, in pixels of the upright image."""

    x1: float
    y1: float
    x2: float
    y2: float
    score: float
    level: float | None = None  # the probability that it is level in the world, if known

    @property
    def ends(self) -> Array:
        return np.array([self.x1, self.y1, self.x2, self.y2])

    @property
    def angle(self) -> float:
        """Degrees, positive where the line rises to the right."""
        return float(angles(self.ends))


@dataclass(frozen=True)
class Result:
    """An image's lines, best first."""

    source: Source = field(repr=False, compare=False)
    width: int
    height: int
    lines: list[Line]
    roll: Array | None = field(default=None, repr=False, compare=False)  # see `GridNet.propose`

    @property
    def image(self) -> str:
        """The path that was given, or "" for an image in memory."""
        return os.fspath(self.source) if isinstance(self.source, str | os.PathLike) else ""

    @property
    def primary(self) -> Line | None:
        return self.lines[0] if self.lines else None

    def to_record(self) -> Record:
        ends, scores = [line.ends for line in self.lines], [line.score for line in self.lines]
        return Record(self.image, self.width, self.height, as_lines(ends), scores=np.array(scores))

    def to_row(self) -> dict[str, Any]:
        """The result as `semline detect` prints it."""
        return self.to_record().to_row()

    def draw(self, side: int = 1600) -> Image.Image:
        """The photo, at most `side` pixels long, with the primary line red and the rest yellow."""
        picture = Image.fromarray(read_picture(self.source, side).pixels)
        return draw_lines(picture, self.to_record().unit_lines)

    def _repr_jpeg_(self) -> bytes:
        return to_jpeg(self.draw(720))
