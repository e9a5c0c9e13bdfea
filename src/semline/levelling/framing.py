"""Section 5.2: the warp that levels a photo, and a crop of it with no blank corner.

The levelled plane has its origin at the photo's centre, and the photo's own scale there.
"""

from dataclasses import dataclass, replace

import numpy as np

from semline.core.arrays import Array
from semline.geometry.crops import Crop, largest_crop, tallest_inside
from semline.levelling.subject import find_subject
from semline.photos.reading import Picture, read_picture
from semline.photos.warping import resample

_GOLDEN = (5**0.5 - 1) / 2
_LEAST_GOLDEN = 0.5  # of the largest crop's height
_SUBJECT_SIDE = 160
_SUBJECT_KEPT = 0.98
_PLACES = np.array(sorted(np.linspace(-0.5, 0.5, 201), key=abs))  # central ones win a tie


@dataclass(frozen=True)
class Keystone:
    """How verticals converge. Lengths are in longer sides of the photo."""

    convergence: float  # as in `Zenith`
    focal: float


@dataclass(frozen=True)
class Framing:
    to_photo: Array  # 3x3, from the levelled plane to the photo's pixels
    crop: Crop  # upright, in the levelled plane

    @property
    def size(self) -> tuple[int, int]:
        return max(1, int(self.crop.width)), max(1, int(self.crop.height))

    def matrix(self, columns: int, rows: int) -> Array:
        """From the pixels of a result of this size to those of the photo."""
        whole = replace(self.crop, width=self.size[0], height=self.size[1])
        return self.to_photo @ whole.to_picture() / [columns, rows, 1]


def _to_plane(to_photo: Array, points: Array) -> Array:
    moved = np.column_stack([points, np.ones(len(points))]) @ np.linalg.inv(to_photo).T
    return moved[:, :2] / moved[:, 2:]


def _corners(picture: Picture, to_photo: Array) -> Array:
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    return _to_plane(to_photo, square * [picture.width, picture.height])


def largest_framing(picture: Picture, angle: float, keystone: Keystone | None) -> Framing:
    """The largest crop of the photo's shape."""
    width, height, aspect = picture.width, picture.height, picture.width / picture.height
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    turn = np.array([[cos, sin, width / 2], [-sin, cos, height / 2], [0, 0, 1]])
    if keystone is None:
        crop = largest_crop(width, height, angle, aspect)
        return Framing(turn, Crop(0, 0, crop.width, crop.height, 0))

    # What a level camera would have seen: the zenith goes to infinity, and heights that the
    # pitch foreshortened come back.
    secant = np.hypot(1, keystone.convergence * keystone.focal)
    unpitch = [[1, 0, 0], [0, secant, 0], [0, -keystone.convergence / max(width, height), 1]]
    to_photo = turn @ np.linalg.inv(unpitch)
    centres = np.stack(np.meshgrid(_PLACES * width, _PLACES * height), -1).reshape(-1, 2) / 2
    heights = tallest_inside(_corners(picture, to_photo), aspect, centres)
    best = heights.round(6).argmax()
    x, y = centres[best]
    return Framing(to_photo, Crop(x, y, aspect * heights[best], heights[best], 0))


def _subject_points(picture: Picture, framing: Framing) -> Array:
    """[N, 2] points of the levelled plane that cover the subject."""
    small = read_picture(picture.pixels, _SUBJECT_SIDE).pixels
    rows, columns = small.shape[:2]
    to_small = np.diag([columns / picture.width, rows / picture.height, 1])
    level = resample(small, to_small @ framing.matrix(columns, rows), columns, rows)
    y, x = np.nonzero(find_subject(level))
    crop = framing.crop
    shares = np.column_stack([(x + 0.5) / columns, (y + 0.5) / rows]) - 0.5
    return shares * [crop.width, crop.height] + [crop.centre_x, crop.centre_y]


def golden_framing(picture: Picture, largest: Framing, horizon: Array) -> Framing | None:
    """The largest crop that a unit-square line cuts in the golden ratio, among those that keep
    the subject. None if they are all too small."""
    aspect, corners = picture.width / picture.height, _corners(picture, largest.to_photo)
    ends = _to_plane(largest.to_photo, horizon.reshape(2, 2) * [picture.width, picture.height])
    anchors = np.column_stack([_PLACES * picture.width, np.full(len(_PLACES), ends[:, 1].mean())])
    crops = [
        Crop(x, y + (0.5 - share) * height, aspect * height, height, 0)
        for share in (1 - _GOLDEN, _GOLDEN)
        for (x, y), height in zip(
            anchors, tallest_inside(corners, aspect, anchors, share), strict=True
        )
        if height >= _LEAST_GOLDEN * largest.crop.height
    ]
    subject = _subject_points(picture, largest)
    for crop in sorted(crops, key=lambda crop: -round(crop.height, 6)):
        offsets = np.abs(subject - [crop.centre_x, crop.centre_y])
        kept = (offsets <= [crop.width / 2, crop.height / 2]).all(1)
        if kept.sum() >= _SUBJECT_KEPT * len(subject):
            return replace(largest, crop=crop)
    return None
