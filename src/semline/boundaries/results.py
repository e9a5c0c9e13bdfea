"""What boundary detection returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from PIL import Image

from semline.boundaries.evidence import STRONG, Evidence
from semline.boundaries.explanation import Explained, explain
from semline.boundaries.naming import NamedGroups
from semline.boundaries.reasons import METHOD_NOTES
from semline.core.arrays import Array
from semline.core.pages import render
from semline.photos.drawing import data_uri, to_jpeg, to_png
from semline.photos.reading import Picture
from semline.wordnet.hierarchy import Hierarchy

_SHOWN = 24


@dataclass(frozen=True, repr=False)
class Boundaries:
    picture: Picture  # at the size that the detector worked on
    evidence: Evidence
    hierarchy: Hierarchy
    method: str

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
    def _groups(self) -> NamedGroups:
        """Naming takes longer than the map, so only an explanation pays for it."""
        if self.hierarchy.has_vocabulary_words:
            return NamedGroups.by_namer(self.picture.pixels, self.evidence.adjacency)
        return NamedGroups.by_exemplars(self.evidence.matches, self.hierarchy)

    def _explained(self, count: int) -> list[Explained]:
        return explain(self.evidence, self._groups, self.hierarchy.distances, self.method, count)

    def explain(self, count: int = _SHOWN) -> list[dict[str, Any]]:
        """The longest strong and weak boundaries: the name on each side, and the reasons."""
        return [boundary.row(self.picture) for boundary in self._explained(count)]

    def to_html(self, title: str = "Boundaries") -> str:
        """`explain` as a page, where pointing at a boundary outlines it on the photo."""
        boundaries, regions = self._explained(_SHOWN), self.evidence.adjacency.regions
        return render(
            "boundaries.html",
            name=title,
            height=regions.shape[0],
            width=regions.shape[1],
            photo=data_uri(to_jpeg(Image.fromarray(self.picture.pixels))),
            map=data_uri(to_png(self._working_map()), "png"),
            boundaries=boundaries,
            shapes=[one.shapes(regions) | {"number": n} for n, one in enumerate(boundaries)],
            method=self.method,
            note=METHOD_NOTES[self.method],
            strong=STRONG[self.method],
            word=self._groups.word,
            has_own_names=not self.hierarchy.has_vocabulary_words,
        )

    def _repr_png_(self) -> bytes:
        return to_png(self._working_map())
