"""The segments that people drew on BSDS500's images."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.io import loadmat, savemat

from semline.base.arrays import Array
from semline.base.files import write_bytes


def read_segments(path: Path) -> list[Array]:
    """For each labeller, [H, W] numbers from 0."""
    drawn = (entry["Segmentation"][0, 0] for entry in loadmat(path)["groundTruth"].ravel())
    return [np.unique(segments, return_inverse=True)[1] for segments in drawn]


def typical_segments(path: Path) -> Array:
    """Those of the labeller who drew the median number."""
    drawn = sorted(read_segments(path), key=np.max)
    return drawn[(len(drawn) - 1) // 2]


def write_named_segments(path: Path, segments: Array, names: Sequence[str | None]) -> None:
    """In SIFT Flow's format, with a class for each segment. One with no name is left unlabelled."""
    is_named = np.array([name is not None for name in names])
    classes = (is_named.cumsum() * is_named).astype(np.uint16)[segments]
    buffer, listed = io.BytesIO(), np.array([name for name in names if name], object)
    savemat(buffer, {"S": classes, "names": listed}, do_compression=True)
    write_bytes(path, buffer.getvalue())
