"""Section 5.2: turn a photo level, and crop it so that no corner is blank."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image

from semline.base.arrays import Array
from semline.base.errors import SemlineError
from semline.detection.detector import Detector
from semline.geometry.crops import Crop, golden_crop, largest_crop
from semline.images.drawing import to_jpeg
from semline.images.originals import has_several_frames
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

    def to_row(self) -> dict[str, Any]:
        return {"levelled": self.levelled, "angle": self.tilt.angle, "reason": self.tilt.reason}

    def apply(self, pixels: Array) -> Array:
        """Turn and crop the photo's upright pixels, at any resolution, keeping their scale."""
        if not self.levelled:
            return pixels
        height, width = pixels.shape[:2]
        crop = largest_crop(width, height, self.tilt.angle, width / height)
        if self.crop == "golden" and self.tilt.line is not None:
            middle = (self.tilt.line[:2] + self.tilt.line[2:]) / 2 * [width, height]
            crop = golden_crop(width, height, self.tilt.angle, middle)
        columns, rows = max(1, int(crop.width)), max(1, int(crop.height))
        crop = Crop(crop.centre_x, crop.centre_y, columns, rows, crop.angle)
        return warp(pixels, crop.to_picture(), columns, rows)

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
) -> Levelling:
    """Decide how to level a photo, and write nothing.

    crop: "largest", or "golden" to put the horizon on a golden section.
    rule: "careful", or "primary" to turn by the primary line whatever it is, as the paper does.
    angle: the tilt to remove, in place of the measured one. 0 leaves the photo alone.
    """
    if crop not in CROPS:
        raise SemlineError(f"crop: {crop!r} is not one of {', '.join(CROPS)}")
    if angle is not None and not abs(angle) <= 45:
        raise SemlineError(f"angle: {angle} is not between -45 and 45 degrees")
    picture = read_picture(image, WORKING_SIDE)
    tilt = judge_tilt(picture.pixels, detector or Detector(), rule)
    if angle is not None:
        tilt = Tilt(angle, "your own angle", tilt.line)
    if tilt.angle and isinstance(image, str | os.PathLike) and has_several_frames(Path(image)):
        tilt = Tilt(0, "has several frames, which levelling would lose", tilt.line)
    return Levelling(picture, tilt, crop)
