"""What the region finder returns."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from PIL import Image, ImageDraw

from semline.core.arrays import Array
from semline.photos.drawing import to_jpeg, to_png
from semline.photos.reading import Picture
from semline.regions.vocabulary import Name
from semline.segmentation.adjacency import Adjacency
from semline.segmentation.outlines import innermost_point

_OUTLINE = (255, 214, 10)


@dataclass(frozen=True)
class Region:
    id: int  # its value in the map; from 1, by falling area
    concept: str | None  # a WordNet 3.0 sense, or None if the model does not know
    name: str | None  # the concept in plain words
    confidence: float  # from 0 to 1, and 0 for None
    area: float  # as a share of the photo


@dataclass(frozen=True, repr=False)
class Regions:
    picture: Picture  # at the size that the finder worked on
    _partition: Array  # [h, w] indices into `_names`
    _names: list[Name]

    @cached_property
    def regions(self) -> list[Region]:
        areas = np.bincount(self._partition.ravel()) / self._partition.size
        return [
            Region(number, name.concept, name.word, name.confidence, round(float(area), 4))
            for number, (name, area) in enumerate(zip(self._names, areas, strict=True), 1)
        ]

    def to_array(self) -> Array:
        """[H, W] bytes at the size of the upright photo: the id of each pixel's region."""
        ids = (self._partition + 1).astype(np.uint8)
        size = (self.picture.width, self.picture.height)
        return cv2.resize(ids, size, interpolation=cv2.INTER_NEAREST_EXACT)

    def to_png(self) -> bytes:
        return to_png(self.to_array())

    def draw(self) -> Image.Image:
        """The photo, at no more than 640 px, with its regions outlined and named."""
        pixels = self.picture.pixels.copy()
        pixels.reshape(-1, 3)[Adjacency.of(self._partition).steps] = _OUTLINE
        picture = Image.fromarray(pixels)
        pen, font_size = ImageDraw.Draw(picture), max(11, max(picture.size) // 40)
        for index, name in enumerate(self._names):
            text, (x, y) = name.word or "?", innermost_point(self._partition == index)
            margin = pen.textlength(text, font_size=font_size) / 2 + 2
            x = min(max(x, margin), picture.width - margin)
            y = min(max(y, font_size), picture.height - font_size)
            pen.text(
                (x, y), text, anchor="mm", font_size=font_size, stroke_width=2, stroke_fill="black"
            )
        return picture

    def _repr_jpeg_(self) -> bytes:
        return to_jpeg(self.draw())
