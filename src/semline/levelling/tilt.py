"""Decide whether a photo is tilted. Hillsides and roofs are lines too, and must not count.

The limits here were chosen on validation photos, with `stages/applications.py`'s measures.
"""

from dataclasses import dataclass

import numpy as np

from semline.base.arrays import Array
from semline.base.errors import SemlineError
from semline.detection.detector import Detector
from semline.detection.results import Line, Result
from semline.geometry.lines import scale
from semline.levelling.horizon import horizon_confidence, rolls_from
from semline.levelling.straight_edge import find_straight_edge

WORKING_SIDE = 700  # pixels; what an eighth-scale decode of a 24-megapixel JPEG still covers
RULES = ("careful", "primary")

# Degrees: not worth re-encoding for; too slight for the network to see; surely meant.
_NEGLIGIBLE, _SLIGHT, _STEEPEST = 0.4, 2.0, 15.0
_USABLE_EDGE, _CLEAN_EDGE = 0.5, 0.8  # `StraightEdge.support`
_LIKELY_ROLLED = 0.26  # harms about 1% of ordinary validation photos
_LIKELY_LEVEL = 0.5


@dataclass(frozen=True)
class Tilt:
    angle: float  # the tilt to remove, or 0 to leave the photo alone
    reason: str
    line: Array | None = None  # the line that decided, in the unit square
    suggested: float | None = None  # the best estimate, applied or not
    unsure: bool = False


def _chance_of_roll(result: Result, angle: float) -> float:
    """That the whole scene is rolled by `angle`, given that it is either that or upright."""
    assert result.roll is not None
    rolled, upright = (np.interp(0, rolls_from(result, a), result.roll) for a in (angle, 0))
    return float(rolled / max(rolled + upright, 1e-12))


def _unit(result: Result, line: Line) -> Array:
    return scale(line.ends, 1 / result.width, 1 / result.height)


def judge_tilt(pixels: Array, detector: Detector, rule: str) -> Tilt:
    if rule not in RULES:
        raise SemlineError(f"rule: {rule!r} is not one of {', '.join(RULES)}")
    result = detector.detect(pixels)
    if result.primary is None:
        return Tilt(0, "no line found")
    if rule == "primary":
        angle = round(result.primary.angle, 2)
        return Tilt(angle, "the primary line", _unit(result, result.primary), angle)
    flat = [line for line in result.lines if abs(line.angle) <= _STEEPEST]
    if not flat:
        return Tilt(0, "every line is too steep to be a tilted horizon")

    line = max(flat, key=lambda line: horizon_confidence(result, line))
    edge, shown = find_straight_edge(pixels, line.ends), _unit(result, line)
    angle = round(edge.angle if edge.support >= _USABLE_EDGE else line.angle, 2)
    if abs(angle) < _NEGLIGIBLE:
        return Tilt(0, "already level", shown, angle)
    if result.roll is None or abs(angle) < _SLIGHT:
        # The scene cannot confirm this, so only an edge like the sea's is trusted.
        if edge.support < _CLEAN_EDGE or horizon_confidence(result, line) < _LIKELY_LEVEL:
            reason = f"the line at {angle:.1f} degrees is not clearly a horizon"
            return Tilt(0, reason, shown, angle, unsure=True)
    elif line.score * _chance_of_roll(result, angle) < _LIKELY_ROLLED:
        reason = f"the line at {angle:.1f} degrees looks like a real slope"
        return Tilt(0, reason, shown, angle, unsure=True)
    return Tilt(angle, "the horizon is tilted", shown, angle)
