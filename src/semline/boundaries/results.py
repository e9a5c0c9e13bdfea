"""What boundary detection returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from semline.boundaries.evidence import Evidence
from semline.boundaries.explanation import Explained, Things, explain
from semline.boundaries.page import explanation_page
from semline.core.arrays import Array
from semline.photos.drawing import to_png
from semline.photos.reading import Picture
from semline.wordnet.hierarchy import Hierarchy

_SHOWN = 24


@dataclass(frozen=True, repr=False)
class Boundaries:
    picture: Picture  # at the size that the detector worked on
    evidence: Evidence
    hierarchy: Hierarchy
    method: str
    has_own_names: bool  # the model's concepts name the regions, and not the shipped vocabulary

    def _working_map(self) -> Array:
        return (255 * self.evidence.painted).round().astype(np.uint8)

    def to_array(self) -> Array:
        """[H, W] bytes at the size of the upright photo. White is strong."""
        return cv2.resize(self._working_map(), (self.picture.width, self.picture.height))

    @property
    def strength(self) -> Array:
        """[H, W] from 0 to 1."""
        return self.to_array() / np.float32(255)

    def to_png(self) -> bytes:
        return to_png(self.to_array())

    @cached_property
    def _things(self) -> Things:
        """Naming takes longer than the map, so only an explanation pays for it."""
        if self.has_own_names:
            return Things.among_own(self.hierarchy, self.evidence)
        return Things.in_vocabulary(self.picture.pixels, self.evidence)

    def _explained(self, count: int) -> list[Explained]:
        return explain(self.evidence, self._things, self.hierarchy.distances, self.method, count)

    def explain(self, count: int = _SHOWN) -> list[dict[str, Any]]:
        """The longest strong and weak boundaries: the name on each side, and the reasons."""
        return [boundary.row(self.picture) for boundary in self._explained(count)]

    def to_html(self, title: str = "Boundaries") -> str:
        """`explain` as a page, where pointing at a boundary outlines it on the photo."""
        return explanation_page(
            title,
            self.picture.pixels,
            self._working_map(),
            self.evidence.adjacency.regions,
            self._explained(_SHOWN),
            self.method,
            self._things.word,
            self.has_own_names,
        )

    def _repr_png_(self) -> bytes:
        return to_png(self._working_map())
