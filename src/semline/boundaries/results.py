"""What boundary detection returns."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from semline.base.arrays import Array
from semline.boundaries.explanation import Evidence, explain, explanation_page
from semline.boundaries.priors import Priors
from semline.boundaries.settings import Weighting
from semline.boundaries.weights import Calibration
from semline.images.drawing import to_png
from semline.images.reading import Picture


@dataclass(frozen=True, repr=False)
class Boundaries:
    picture: Picture  # at the size that the detector worked on
    evidence: Evidence
    priors: Priors
    calibration: Calibration
    weighting: Weighting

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

    def explain(self, count: int = 24) -> list[dict[str, Any]]:
        """The longest strong and weak boundaries: the concepts on each side, and the reasons."""
        return explain(
            self.picture, self.evidence, self.priors, self.calibration, self.weighting, count
        )

    def to_html(self, title: str = "Boundaries") -> str:
        """`explain` as a page, with each boundary numbered on the photo."""
        return explanation_page(title, self.picture, self._working_map(), self.explain())

    def _repr_png_(self) -> bytes:
        return to_png(self._working_map())
