"""Section 5.2: turn a photo level, and crop it so that no corner is blank."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PIL import Image

from semline.base.arrays import Array
from semline.base.errors import SemlineError
from semline.detection.detector import Detector
from semline.geometry.crops import Crop, golden_crop, largest_crop
from semline.images.drawing import to_jpeg
from semline.images.reading import Picture, Source, read_picture
from semline.images.warping import warp
from semline.levelling.tilt import WORKING_SIDE, Tilt, judge_tilt

CROPS = ("largest", "golden")


@dataclass(frozen=True)
class Levelling:
    """What would be done to a photo."""

    picture: Picture  # a working copy
    tilt: Tilt
    crop: str

    @property
    def levelled(self) -> bool:
        return self.tilt.angle != 0

    @property
    def unsure(self) -> bool:
        """Whether a person should look: the decision could well have gone the other way."""
        return self.tilt.unsure

    def to_row(self) -> dict[str, Any]:
        return {
            "levelled": self.levelled,
            "angle": self.tilt.angle,
            "suggested": self.tilt.suggested,
            "reason": self.tilt.reason,
        }

    def warp(self, width: int, height: int) -> tuple[Array, int, int]:
        """For the upright photo at this size: the 3x3 matrix from the result's continuous pixels
        to the photo's, and the result's columns and rows."""
        if not self.levelled:
            return np.eye(3), width, height
        crop = largest_crop(width, height, self.tilt.angle, width / height)
        if self.crop == "golden" and self.tilt.line is not None:
            middle = (self.tilt.line[:2] + self.tilt.line[2:]) / 2 * [width, height]
            crop = golden_crop(width, height, self.tilt.angle, middle)
        columns, rows = max(1, int(crop.width)), max(1, int(crop.height))
        crop = Crop(crop.centre_x, crop.centre_y, columns, rows, crop.angle)
        return crop.to_picture() / [columns, rows, 1], columns, rows

    def apply(self, pixels: Array) -> Array:
        """Turn and crop the photo's upright pixels, at any resolution, keeping their scale."""
        if not self.levelled:
            return pixels
        matrix, columns, rows = self.warp(pixels.shape[1], pixels.shape[0])
        return warp(pixels, matrix * [columns, rows, 1], columns, rows)

    def preview(self) -> Image.Image:
        return Image.fromarray(self.apply(self.picture.pixels))

    def _repr_jpeg_(self) -> bytes:
        return to_jpeg(self.preview())


def plan_level(
    image: Source,
    detector: Detector | None = None,
    *,
    crop: str = "largest",
    rule: str = "careful",
    angle: float | None = None,
    upright: bool = False,
) -> Levelling:
    """Decide how to level a photo, and write nothing.

    crop: "largest", or "golden" to put the horizon on a golden section.
    rule: "careful", or "primary" to turn by the primary line whatever it is, as the paper does.
    angle: the tilt to remove, in place of the measured one. 0 leaves the photo alone.
    upright: also make converging verticals parallel, where the photo shows them.
    """
    if crop not in CROPS:
        raise SemlineError(f"crop: {crop!r} is not one of {', '.join(CROPS)}")
    if angle is not None and not abs(angle) <= 45:
        raise SemlineError(f"angle: {angle} is not between -45 and 45 degrees")
    picture = read_picture(image, WORKING_SIDE)
    tilt = judge_tilt(picture.pixels, detector or Detector(), rule)
    if angle is not None:
        tilt = replace(tilt, angle=angle, reason="your own angle", unsure=False)
    if upright:
        raise SemlineError("upright: this estimator does not measure converging verticals")
    return Levelling(picture, tilt, crop)
