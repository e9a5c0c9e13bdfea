"""Section 5.1: the visible horizon."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from semline.base.arrays import Array
from semline.detection.detector import Detector
from semline.detection.results import Line, Result
from semline.images.reading import Source

_SAME_ROLL = 2.5  # degrees


@dataclass(frozen=True)
class Horizon:
    result: Result  # with the horizon as its one line, or with none
    confidence: float

    @property
    def line(self) -> Line | None:
        return self.result.primary

    @property
    def angle(self) -> float | None:
        return self.line.angle if self.line else None

    def to_row(self) -> dict[str, Any]:
        angle = None if self.angle is None else round(self.angle, 2)
        return self.result.to_row() | {"angle": angle, "confidence": round(self.confidence, 4)}

    def _repr_jpeg_(self) -> bytes:
        return self.result._repr_jpeg_()


def rolls_from(result: Result, angle: float) -> Array:
    """How many degrees each class of `result.roll` is from a tilt of `angle` in the photo."""
    assert result.roll is not None
    reach = len(result.roll) // 2
    # The network sees the photo stretched to a square.
    seen = np.degrees(np.arctan(np.tan(np.radians(angle)) * result.width / result.height))
    return np.arange(-reach, reach + 1) - np.clip(seen, -reach, reach)


def horizon_confidence(result: Result, line: Line) -> float:
    """That a line is there, and that it looks level in the world or follows the scene's roll."""
    if line.level is None or result.roll is None:
        return line.score
    follows = result.roll[np.abs(rolls_from(result, line.angle)) <= _SAME_ROLL].sum()
    return line.score * min(1, max(line.level, float(follows)))


def find_horizon(image: Source, detector: Detector | None = None) -> Horizon:
    """The detected line that is most likely the horizon. With SLNet, that is the primary line."""
    result = (detector or Detector()).detect(image)
    best = sorted(result.lines, key=partial(horizon_confidence, result), reverse=True)[:1]
    return Horizon(
        replace(result, lines=best), horizon_confidence(result, best[0]) if best else 0.0
    )
