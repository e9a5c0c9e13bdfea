"""The segments that people drew on BSDS500's images."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy.io import loadmat, savemat

from semline.core.arrays import Array
from semline.datasets.segmentations import Segmented
from semline.datasets.spreadsheet import read_sheet

SENSES_FILE = "bsds500_senses.csv"


def read_segments(path: Path) -> list[Array]:
    """For each labeller, [H, W] numbers from 0."""
    drawn = (entry["Segmentation"][0, 0] for entry in loadmat(path)["groundTruth"].ravel())
    return [np.unique(segments, return_inverse=True)[1] for segments in drawn]


def typical_segments(path: Path) -> Array:
    """Those of the labeller who drew the median number."""
    drawn = sorted(read_segments(path), key=np.max)
    return drawn[(len(drawn) - 1) // 2]


def read_senses(path: Path) -> dict[str, dict[int, str]]:
    """For each image's stem, the WordNet sense of those of its typical segments that have one."""
    senses: dict[str, dict[int, str]] = {}
    for row in read_sheet(path, ("image", "segment", "sense"), dict):
        senses.setdefault(row["image"], {})[int(row["segment"])] = row["sense"]
    return senses


def with_senses(item: Segmented, senses: Mapping[int, str], folder: Path) -> Segmented:
    """The image with labels in SIFT Flow's format, in `folder`: a class for each named segment."""
    segments, named = typical_segments(item.labels), sorted(senses)
    classes = np.zeros(segments.max() + 1, np.uint16)
    classes[named] = np.arange(len(named)) + 1
    names = np.array([senses[segment] for segment in named], object)
    savemat(folder / item.labels.name, {"S": classes[segments], "names": names})
    return Segmented(item.image, folder / item.labels.name)
