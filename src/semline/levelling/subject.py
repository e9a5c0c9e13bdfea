"""Find what a crop must keep. A level landscape is made of layers, and its subject breaks them."""

import cv2
import numpy as np

from semline.core.arrays import Array
from semline.photos.colour import to_lab

_STANDS_OUT, _BELONGS = 24, 10  # distances in CIELab
_OF_THE_STRONGEST = 0.5
_SPECK = 0.001  # of the picture's area
_MARGIN = 7  # pixels


def find_subject(pixels: Array) -> Array:
    """A mask of what differs from the rest of its row, in a small, level RGB picture."""
    lab = cv2.GaussianBlur(to_lab(pixels), (0, 0), 1)
    distances = np.linalg.norm(lab - np.median(lab, axis=1, keepdims=True), axis=-1)
    cores = distances > max(_STANDS_OUT, _OF_THE_STRONGEST * distances.max())
    count, blobs = cv2.connectedComponents((distances > _BELONGS).astype(np.uint8))
    has_core = np.bincount(blobs[cores], minlength=count) > 0
    is_large = np.bincount(blobs.ravel()) > _SPECK * blobs.size
    is_scenery = np.isin(np.arange(count), blobs[:, [0, -1]])
    # A pale face counts with the dark coat below it, but a hill or a cloud that runs out of the
    # picture counts only where it stands out.
    subject = ((has_core & is_large)[blobs] & (cores | ~is_scenery[blobs])).astype(np.uint8)
    return cv2.dilate(subject, np.ones((_MARGIN, _MARGIN))) > 0
