"""The segments that people drew on BSDS500's images."""

from pathlib import Path

import numpy as np
from scipy.io import loadmat

from semline.base.arrays import Array


def read_segments(path: Path) -> list[Array]:
    """For each labeller, [H, W] numbers from 0."""
    drawn = (entry["Segmentation"][0, 0] for entry in loadmat(path)["groundTruth"].ravel())
    return [np.unique(segments, return_inverse=True)[1] for segments in drawn]


def typical_segments(path: Path) -> Array:
    """Those of the labeller who drew the median number."""
    drawn = sorted(read_segments(path), key=np.max)
    return drawn[(len(drawn) - 1) // 2]
