"""Decide how far to make converging verticals parallel."""

import numpy as np

from semline.horizon.gravity import Gravity
from semline.levelling.framing import Keystone

_MAX_STRETCH = 1.5  # how much more one end of the photo may be widened than the other
_NEGLIGIBLE_STRETCH = 1.015
_MAX_PITCH = np.radians(35)
_MAX_RESIDUAL_ROLL = 3  # degrees
_MIN_SUPPORT, _MAX_UNCERTAINTY, _MIN_SIGNIFICANCE = 10, 1.0, 4


def _convergence_for(stretch: float, height: float) -> float:
    """Row y is widened by 1 / (1 - convergence * y), for y within half the height of 0."""
    return 2 / height * (stretch - 1) / (stretch + 1)


def plan_upright(gravity: Gravity, angle: float) -> tuple[Keystone | None, str]:
    """The convergence to remove from a photo that is turned by `angle`, if any, and why."""
    camera, zenith, result = gravity.camera, gravity.zenith, gravity.evidence.result
    if (
        camera is None
        or zenith is None
        or zenith.support < _MIN_SUPPORT
        or gravity.posterior.uncertainty > _MAX_UNCERTAINTY
    ):
        return None, "no clear verticals to make upright"
    if abs(gravity.posterior.roll - angle) > _MAX_RESIDUAL_ROLL:
        return None, "not made upright, since the verticals would still lean"
    height, size = result.height / max(result.width, result.height), abs(zenith.convergence)
    minimum = _convergence_for(_NEGLIGIBLE_STRETCH, height)
    if size < max(minimum, _MIN_SIGNIFICANCE * zenith.convergence_error):
        return None, "the verticals are parallel"
    maximum = _convergence_for(_MAX_STRETCH, height)
    convergence = float(np.clip(zenith.convergence, -maximum, maximum))
    # A wrong focal length, as in the EXIF of a composite, must not stretch heights without limit.
    keystone = Keystone(convergence, min(camera.focal, np.tan(_MAX_PITCH) / abs(convergence)))
    return (
        keystone,
        "made upright" if size <= maximum else "made upright in part, to limit the stretch",
    )
