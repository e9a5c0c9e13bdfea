"""Section 5.1: the visible horizon."""

from dataclasses import dataclass, replace
from typing import Any

from semline.detection.detector import Detector
from semline.detection.results import Line, Result
from semline.images.reading import Source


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


def horizon_confidence(line: Line) -> float:
    """The chance that a line is there and is level in the world, as far as its model can tell."""
    return line.score * (1 if line.level is None else line.level)


def find_horizon(image: Source, detector: Detector | None = None) -> Horizon:
    """The detected line that is most likely the horizon. With SLNet, that is the primary line."""
    result = (detector or Detector()).detect(image)
    best = sorted(result.lines, key=horizon_confidence, reverse=True)[:1]
    return Horizon(replace(result, lines=best), horizon_confidence(best[0]) if best else 0.0)
