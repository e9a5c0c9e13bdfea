"""Plan how to turn a photo level and crop it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from PIL import Image

from semline.core.arrays import Array
from semline.detection.detector import Detector
from semline.horizon.cues import WORKING_SIDE, gather_evidence
from semline.horizon.gravity import Gravity, estimate_gravity
from semline.levelling.framing import Framing, Subject, golden_framing, largest_framing
from semline.levelling.options import check_crop_and_rule, checked_angle
from semline.levelling.tilt import Tilt, careful_tilt, primary_tilt
from semline.levelling.upright import plan_upright
from semline.photos.drawing import to_jpeg
from semline.photos.reading import Picture, Source, read_picture
from semline.photos.warping import resample


@dataclass(frozen=True)
class Levelling:
    """What would be done to a photo."""

    picture: Picture  # a working copy
    tilt: Tilt
    framing: Framing | None  # None if the photo is left alone
    # The plan for another angle of one's own, from the same measurements.
    with_angle: Callable[[float], "Levelling"] = field(repr=False, compare=False)

    @property
    def levelled(self) -> bool:
        return self.framing is not None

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
        if self.framing is None:
            return np.eye(3), width, height
        scale = np.array([width / self.picture.width, height / self.picture.height])
        columns, rows = np.maximum(1, np.rint(self.framing.size * scale)).astype(int).tolist()
        return np.diag([*scale, 1]) @ self.framing.matrix(columns, rows), columns, rows

    def apply(self, pixels: Array) -> Array:
        """Turn and crop the photo's upright pixels, at any resolution, keeping their scale."""
        if not self.levelled:
            return pixels
        return resample(pixels, *self.warp(pixels.shape[1], pixels.shape[0]))

    def preview(self) -> Image.Image:
        return Image.fromarray(self.apply(self.picture.pixels))

    def _repr_jpeg_(self) -> bytes:
        return to_jpeg(self.preview())


def _with_note(tilt: Tilt, note: str) -> Tilt:
    return replace(tilt, reason=f"{tilt.reason}; {note}")


def _plan(
    picture: Picture,
    gravity: Gravity,
    tilt: Tilt,
    subject: Subject | None,
    crop: str,
    upright: bool,
    angle: float | None,
) -> Levelling:
    with_angle = partial(_plan, picture, gravity, tilt, subject, crop, upright)
    if angle is not None:
        tilt = replace(tilt, angle=angle, reason="your own angle", unsure=False)

    keystone = None
    if upright and angle != 0:
        keystone, why = plan_upright(gravity, tilt.angle)
        if keystone and not tilt.angle and tilt.suggested:  # it is resampled anyway
            tilt = replace(tilt, angle=tilt.suggested, reason="the verticals converge")
        tilt = _with_note(tilt, why)
    if not tilt.angle and not keystone:
        return Levelling(picture, tilt, None, with_angle)
    framing = largest_framing(picture, tilt.angle, keystone)
    if crop == "golden":
        if tilt.line is None or subject is None:
            tilt = _with_note(tilt, "no visible horizon for a golden crop")
        elif golden := golden_framing(picture, framing, tilt.line, subject):
            framing = golden
        else:
            tilt = _with_note(tilt, "a golden crop would cut off too much")
    return Levelling(picture, tilt, framing, with_angle)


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

    crop: "largest", or "golden" to put a visible horizon on a golden section.
    rule: "careful", or "primary" to turn by the primary line whatever it is, as the paper does.
    angle: the tilt to remove, in place of the measured one. 0 leaves the photo alone.
    upright: also make converging verticals parallel, where the photo shows them.
    """
    check_crop_and_rule(crop, rule)
    angle = checked_angle(angle)
    picture = read_picture(image, WORKING_SIDE)
    gravity = estimate_gravity(gather_evidence(picture, detector or Detector()))
    tilt = primary_tilt(gravity) if rule == "primary" else careful_tilt(gravity)
    subject = None
    if crop == "golden" and tilt.is_visible:  # it stands out from the layers along the horizon
        subject = Subject.of(picture, tilt.angle or tilt.suggested or 0)
    return _plan(picture, gravity, tilt, subject, crop, upright, angle)
