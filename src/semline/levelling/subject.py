"""Find what a crop must keep. A level landscape is made of layers, and its subject breaks them."""

import cv2
import numpy as np

from semline.core.arrays import Array
from semline.photos.colour import to_lab

_HIGH_THRESHOLD, _LOW_THRESHOLD = 24, 10  # for hysteresis on distances in CIELab
_RELATIVE_THRESHOLD = 0.5  # of the largest distance
_MIN_AREA = 0.001  # of the picture's area
_MARGIN = 7  # pixels


def find_subject(pixels: Array) -> Array:
    """A mask of what differs from the rest of its row, in a small, level RGB picture."""
    lab = cv2.GaussianBlur(to_lab(pixels), (0, 0), 1)
    distances = np.linalg.norm(lab - np.median(lab, axis=1, keepdims=True), axis=-1)
    seeds = distances > max(_HIGH_THRESHOLD, _RELATIVE_THRESHOLD * distances.max())
    count, components = cv2.connectedComponents((distances > _LOW_THRESHOLD).astype(np.uint8))
    has_seed = np.bincount(components[seeds], minlength=count) > 0
    is_large = np.bincount(components.ravel()) > _MIN_AREA * components.size
    touches_side = np.isin(np.arange(count), components[:, [0, -1]])
    # A pale face counts with the dark coat below it, but a hill or a cloud that runs out of the
    # picture counts only where it stands out.
    subject = (has_seed & is_large)[components] & (seeds | ~touches_side[components])
    return cv2.dilate(subject.astype(np.uint8), np.ones((_MARGIN, _MARGIN))) > 0
