"""Section 5.1: the horizon, visible or geometric."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from PIL import Image

from semline.core.errors import check_choice
from semline.detection.detector import Detector
from semline.detection.results import Line, Result
from semline.geometry.lines import crosses_frame, scale, to_frame
from semline.horizon import HORIZON_KINDS
from semline.horizon.cues import WORKING_SIDE, gather_evidence
from semline.horizon.drawing import draw_evidence
from semline.horizon.gravity import Gravity, estimate_gravity
from semline.photos.drawing import to_jpeg
from semline.photos.reading import Source, read_picture

_FARTHEST = 1e6  # longer sides of the photo; parallel lines are said to meet there


@dataclass(frozen=True)
class Horizon:
    result: Result  # with the horizon as its one line, or with none
    confidence: float  # that both ends are within a twentieth of the height of the true ones
    kind: str | None
    gravity: Gravity = field(repr=False, compare=False)

    @property
    def line(self) -> Line | None:
        return self.result.primary

    @property
    def angle(self) -> float | None:
        return self.line.angle if self.line else None

    @property
    def uncertainty(self) -> float | None:
        """The roll is within this many degrees of its estimate about two times in three."""
        return self.gravity.posterior.uncertainty if self.line else None

    @property
    def vanishing_points(self) -> list[dict[str, Any]]:
        """In the photo's pixels: the verticals' first, then those on the horizon."""
        if self.gravity.camera is None:
            return []
        size, found = np.array([self.result.width, self.result.height]), []
        for number, point in enumerate(self.gravity.camera.points):
            w = np.copysign(max(abs(point[2]), 1 / _FARTHEST), point[2])
            x, y = (size / 2 + size.max() * point[:2] / w).round(1).tolist()
            found.append({"x": x, "y": y, "direction": "horizontal" if number else "vertical"})
        return found

    def to_row(self) -> dict[str, Any]:
        return self.result.to_row() | {
            "angle": None if self.angle is None else round(self.angle, 2) + 0.0,  # never -0.0
            "uncertainty": None if self.uncertainty is None else round(self.uncertainty, 2),
            "confidence": round(self.confidence, 4),
            "kind": self.kind,
            "vanishing_points": self.vanishing_points,
        }

    def draw(self, side: int = 1600) -> Image.Image:
        """The photo, at most `side` pixels long, with the horizon in red over its evidence."""
        pixels = read_picture(self.result.source, side).pixels
        return draw_evidence(pixels, self.gravity, self.result.to_record().unit_lines)

    def _repr_jpeg_(self) -> bytes:
        return to_jpeg(self.draw(720))


def find_horizon(
    image: Source, detector: Detector | None = None, *, kind: str | None = None
) -> Horizon:
    """The visible horizon where there is one, and otherwise the geometric one.

    kind: "visible" or "geometric", to have only that kind. A geometric horizon runs from x = 0 to
    x = width, and may lie outside the frame.
    """
    if kind is not None:
        check_choice("kind", kind, HORIZON_KINDS)
    picture = read_picture(image, WORKING_SIDE)
    gravity = estimate_gravity(gather_evidence(picture, detector or Detector()))
    found = gravity.horizon(kind)
    if found is None:
        return Horizon(Result(image, picture.width, picture.height, []), 0.0, None, gravity)
    kind, ends = kind or found.kind, found.ends
    if kind == "visible" and crosses_frame(ends):
        ends = to_frame(ends)
    x1, y1, x2, y2 = scale(ends, picture.width, picture.height).tolist()
    line = Line(x1, y1, x2, y2, found.confidence)
    result = Result(image, picture.width, picture.height, [line])
    return Horizon(result, found.confidence, kind, gravity)
