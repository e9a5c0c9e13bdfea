"""Apply any albumentations transform, and find out how it has moved the pixels.

Its keypoints are unsafe for the ends of lines, which lie on the frame. So a map of each pixel's
place goes through it as a mask, and the matrix is fitted to what comes out.
"""

import albumentations
import cv2
import numpy as np

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.training.config.sections import Part
from semline.training.parts import build

_MOST_RESIDUAL = 1.5  # pixels; a mask is resampled to the nearest one
_FITTED_POINTS = 2000


def _may_move(transform: object) -> bool:
    if isinstance(transform, albumentations.BaseCompose):
        return any(map(_may_move, transform.transforms))
    return not isinstance(transform, albumentations.ImageOnlyTransform)


def _places(height: int, width: int) -> Array:
    """[H, W, 2] pixel centres in the unit square. None is 0, which a mask is filled with."""
    return ((np.indices((width, height)).T + 0.5) / [width, height]).astype(np.float32)


def _fit_motion(sources: Array, side: int) -> Array:
    """The 3x3 matrix between unit squares that took each pixel from its source."""
    is_shown = (sources > 0).all(-1)
    every = max(1, int(is_shown.sum()) // _FITTED_POINTS)
    before, after = sources[is_shown][::every], _places(*is_shown.shape)[is_shown][::every]
    back = cv2.findHomography(after, before)[0] if len(after) >= 4 else None
    if back is not None:
        residuals = cv2.perspectiveTransform(after[None], back)[0] - before
        if side * np.abs(residuals).max() < _MOST_RESIDUAL:
            return np.linalg.inv(back)
    raise SemlineError(
        "transforms: one of them bends, tears or repeats the picture, so a line would not stay "
        "straight; flips, crops, turns and perspective work, with a constant border"
    )


class Transforms:
    def __init__(self, part: Part) -> None:
        built = build("transforms", part)
        is_whole = isinstance(built, albumentations.Compose)
        self.compose = built if is_whole else albumentations.Compose([built])
        self.may_move = _may_move(self.compose)

    def __call__(self, rng: np.random.Generator, **targets: Array) -> dict[str, Array]:
        # Left to itself, every loader worker would repeat the same draws in every epoch.
        self.compose.set_random_seed(int(rng.integers(2**31)))
        changed: dict[str, Array] = self.compose(**targets)
        if changed["image"].dtype != np.uint8:
            raise SemlineError("transforms: must give bytes, as the backbone normalises them")
        return changed

    def with_motion(self, pixels: Array, rng: np.random.Generator) -> tuple[Array, Array | None]:
        """The new pixels, and the 3x3 matrix that moved the unit square, if it moved."""
        if not self.may_move:
            return self(rng, image=pixels)["image"], None
        places = _places(*pixels.shape[:2])
        changed = self(rng, image=pixels, mask=places)
        if np.array_equal(changed["mask"], places):
            return changed["image"], None
        return changed["image"], _fit_motion(changed["mask"], len(pixels))
