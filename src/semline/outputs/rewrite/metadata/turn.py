"""The change of geometry that pixels, regions and thumbnails all follow."""

import io
import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from PIL import Image

from semline.core.arrays import Array
from semline.photos.reading import uprighting
from semline.photos.warping import resample

Box = tuple[float, float, float, float]  # the centre's x and y, width and height
_THUMBNAIL_QUALITIES = (85, 65, 45, 25)


@dataclass
class Turn:
    """Metadata gives places in the stored picture, before its EXIF orientation is applied."""

    to_upright: Array  # 3x3, from the result's continuous pixels to the upright photo's
    size: tuple[int, int]  # of the result
    upright_size: tuple[int, int]
    orientation: int
    preview: bytes  # a small JPEG of the upright photo
    threads: int = 1
    dropped: list[str] = field(default_factory=list)

    def drop(self, what: str) -> None:
        """Note something that the turned copy cannot carry."""
        if what not in self.dropped:
            self.dropped.append(what)

    @property
    def transposes(self) -> bool:
        return uprighting(self.orientation)[0]

    @property
    def stored_size(self) -> tuple[int, int]:
        return self.upright_size[::-1] if self.transposes else self.upright_size

    @property
    def crop_factor(self) -> float:
        """How many times longer a lens would have shown just the result, by the diagonal."""
        return math.hypot(*self.upright_size) / math.hypot(*self.size)

    def to_source(self, source: tuple[int, int], size: tuple[int, int], orientation: int) -> Array:
        """From the pixels of a result of any size to those of a source of any size."""
        transpose, flip_rows, flip_columns = uprighting(orientation)
        from_result = np.diag([*np.divide(self.size, size), 1])
        to_unit = np.diag([*np.divide(1, self.upright_size), 1])
        flip = np.array(
            [[1 - 2 * flip_columns, 0, flip_columns], [0, 1 - 2 * flip_rows, flip_rows], [0, 0, 1]]
        )
        to_stored = flip[[1, 0, 2]] if transpose else flip
        return np.diag([*source, 1]) @ to_stored @ to_unit @ self.to_upright @ from_result

    def size_for(self, stored: tuple[int, int]) -> tuple[int, int]:
        """The result's size for a picture that lies over the stored one, such as a gain map."""
        scale = max(stored) / max(self.upright_size)
        return max(1, round(self.size[0] * scale)), max(1, round(self.size[1] * scale))

    def move(self, points: Array) -> Array:
        """[N, 2] points from the stored picture's unit square to the result's."""
        matrix = np.linalg.inv(self.to_source((1, 1), (1, 1), self.orientation))
        moved = np.column_stack([points, np.ones(len(points))]) @ matrix.T
        return moved[:, :2] / moved[:, 2:]

    def move_box(self, box: Box) -> Box | None:
        """In the unit squares. The box stays square to the frame; None if it is cropped away."""
        x, y, width, height = box
        offsets = np.array([[0, 0], [-width, 0], [width, 0], [0, -height], [0, height]]) / 2
        centre, left, right, top, bottom = self.move(offsets + [x, y])
        sides = np.linalg.norm(np.array([right - left, bottom - top]) * self.size, axis=1)
        half = (sides[::-1] if self.transposes else sides) / self.size / 2
        low, high = np.maximum(centre - half, 0), np.minimum(centre + half, 1)
        if not (low <= high).all():
            return None
        return (*((low + high) / 2).tolist(), *(high - low).tolist())

    @cached_property
    def _turned_preview(self) -> Image.Image:
        with Image.open(io.BytesIO(self.preview)) as preview:
            size = self.size_for(preview.size)
            matrix = self.to_source(preview.size, size, orientation=1)
            return Image.fromarray(resample(np.asarray(preview), matrix, *size))

    def thumbnail(self, capacity: int, side: int = 160) -> tuple[bytes, tuple[int, int]] | None:
        """A JPEG of the result in at most `capacity` bytes, and its size."""
        picture = self._turned_preview.copy()
        while side >= 4:
            picture.thumbnail((side, side))
            for quality in _THUMBNAIL_QUALITIES:
                buffer = io.BytesIO()
                picture.save(buffer, "JPEG", quality=quality, optimize=True)
                if buffer.tell() <= capacity:
                    return buffer.getvalue(), picture.size
            side = side * 2 // 3
        self.drop("thumbnail")
        return None
