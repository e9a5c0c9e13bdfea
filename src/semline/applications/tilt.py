"""Decide whether a photo is tilted. Hillsides and roofs are lines too, and must not count."""

from dataclasses import dataclass

from semline.detection.detector import Detector
from semline.geometry.lines import Array

WORKING_SIDE = 700  # pixels; what an eighth-scale decode of a 24-megapixel JPEG still covers
RULES = ("careful", "primary")


@dataclass(frozen=True)
class Tilt:
    angle: float  # the tilt to remove, or 0 to leave the photo alone
    reason: str
    line: Array | None = None  # the line that decided, in the unit square


def judge_tilt(pixels: Array, detector: Detector, rule: str) -> Tilt:
    raise NotImplementedError
