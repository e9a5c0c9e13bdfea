"""A photo's crops at the angles that a reviewer may choose, so that the page need not plan them."""

from typing import Any

import numpy as np

from semline.core.arrays import Array
from semline.levelling.framing import largest_framing
from semline.levelling.options import MOST_TURN
from semline.levelling.plan import Levelling

_FINE_RANGE = 3.5  # degrees around the suggested angle; covers all that can be made upright
_SLIDER_RANGE = 15
_TOLERANCE = 0.002  # of the crop's sides


def _sampled_angles(suggested: float) -> list[float]:
    """Tenths of a degree near the suggestion, whole ones along the slider, and fives beyond."""
    tenths = np.arange(-10 * MOST_TURN, 10 * MOST_TURN + 1)
    angles = tenths / 10
    ranges = [abs(angles - suggested) <= _FINE_RANGE, abs(angles) <= _SLIDER_RANGE]
    steps = np.select(ranges, [1, 10], 50)
    return list(angles[(tenths % steps == 0) & (tenths != 0)].tolist())


def _within_largest(plan: Levelling, angle: float) -> Array:
    """The homography from the unit square of the crop at this angle to that of the largest."""
    framing = plan.with_angle(angle).framing
    assert framing is not None
    largest = largest_framing(plan.picture, angle, None)
    homography = np.linalg.solve(largest.matrix(1, 1), framing.matrix(1, 1))
    return homography / homography[2, 2]


def tabulate_crops(plan: Levelling) -> list[dict[str, Any]]:
    """Intervals of angles from `first` to `last`, each with the `homography` that they share."""
    intervals: list[dict[str, Any]] = []
    for angle in _sampled_angles(plan.tilt.suggested or 0):
        homography = _within_largest(plan, angle)
        if intervals and np.abs(homography - intervals[-1]["homography"]).max() < _TOLERANCE:
            intervals[-1]["last"] = angle
        else:
            rounded = homography.round(4).tolist()
            intervals.append({"first": angle, "last": angle, "homography": rounded})
    return intervals
