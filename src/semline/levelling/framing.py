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
_MIN_GOLDEN_HEIGHT = 0.5  # of the largest crop's height
_SUBJECT_SIDE = 160
_SUBJECT_KEPT = 0.98
_OFFSETS = np.array(sorted(np.linspace(-0.5, 0.5, 201), key=abs))  # central ones win a tie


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
    rotation = np.array([[cos, sin, width / 2], [-sin, cos, height / 2], [0, 0, 1]])
    if keystone is None:
        crop = largest_crop(width, height, angle, aspect)
        return Framing(rotation, Crop(0, 0, crop.width, crop.height, 0))

    # What a level camera would have seen: the zenith goes to infinity, and heights that the
    # pitch foreshortened come back.
    secant = np.hypot(1, keystone.convergence * keystone.focal)
    unpitch = [[1, 0, 0], [0, secant, 0], [0, -keystone.convergence / max(width, height), 1]]
    to_photo = rotation @ np.linalg.inv(unpitch)
    centres = np.stack(np.meshgrid(_OFFSETS * width, _OFFSETS * height), -1).reshape(-1, 2) / 2
    heights = tallest_inside(_corners(picture, to_photo), aspect, centres)
    best = heights.round(6).argmax()
    x, y = centres[best]
    return Framing(to_photo, Crop(x, y, aspect * heights[best], heights[best], 0))


@dataclass(frozen=True)
class Subject:
    mask: Array  # small, and level
    to_photo: Array  # 3x3, from its pixels to the photo's

    @classmethod
    def of(cls, picture: Picture, roll: float) -> "Subject":
        small = read_picture(picture.pixels, _SUBJECT_SIDE).pixels
        rows, columns = small.shape[:2]
        to_photo = largest_framing(picture, roll, None).matrix(columns, rows)
        to_small = np.diag([columns / picture.width, rows / picture.height, 1])
        level = resample(small, to_small @ to_photo, columns, rows)
        return cls(find_subject(level), to_photo)


def _keeps_subject(subject: Subject, largest: Framing, centres: Array, sizes: Array) -> Array:
    """For upright crops of the levelled plane, by their [N, 2] centres and sizes."""
    rows, columns = subject.mask.shape
    to_mask = np.linalg.solve(subject.to_photo, largest.matrix(columns, rows))
    mask = resample(subject.mask.astype(np.float32), to_mask, columns, rows).round()

    crop = largest.crop
    x = ((np.arange(columns) + 0.5) / columns - 0.5) * crop.width + crop.centre_x
    y = ((np.arange(rows) + 0.5) / rows - 0.5) * crop.height + crop.centre_y
    has_column = np.abs(x - centres[:, :1]) <= sizes[:, :1] / 2
    has_row = np.abs(y - centres[:, 1:]) <= sizes[:, 1:] / 2
    areas_kept = (has_row @ mask * has_column).sum(1, dtype=float)
    return areas_kept >= _SUBJECT_KEPT * mask.sum(dtype=float)


def golden_framing(
    picture: Picture, largest: Framing, horizon: Array, subject: Subject
) -> Framing | None:
    """The largest crop that a unit-square line cuts in the golden ratio, among those that keep
    the subject. None if they are all too small."""
    aspect, corners = picture.width / picture.height, _corners(picture, largest.to_photo)
    ends = _to_plane(largest.to_photo, horizon.reshape(2, 2) * [picture.width, picture.height])
    anchors = np.column_stack([_OFFSETS * picture.width, np.full(len(_OFFSETS), ends[:, 1].mean())])
    sections = np.array([1 - _GOLDEN, _GOLDEN])
    heights = np.concatenate([tallest_inside(corners, aspect, anchors, s) for s in sections])
    centres = np.tile(anchors, (len(sections), 1))
    centres[:, 1] += np.repeat(0.5 - sections, len(anchors)) * heights
    sizes = np.outer(heights, [aspect, 1])

    is_large = heights >= _MIN_GOLDEN_HEIGHT * largest.crop.height
    is_allowed = is_large & _keeps_subject(subject, largest, centres, sizes)
    if not is_allowed.any():
        return None
    best = np.where(is_allowed, heights.round(6), 0).argmax()
    (x, y), (width, height) = centres[best], sizes[best]
    return replace(largest, crop=Crop(x, y, width, height, 0))
