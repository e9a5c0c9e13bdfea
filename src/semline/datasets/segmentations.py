"""Data sets whose labels are regions: BSDS500, SIFT Flow, and polygons drawn in LabelMe."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from scipy import ndimage
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from semline.core.arrays import Array
from semline.core.errors import SemlineError, cause_of
from semline.datasets import labelme
from semline.datasets.layouts import ALL
from semline.datasets.photo_sets import bsds500, siftflow

_WIDEST_GAP = 0.02  # of the diagonal; labellers leave narrower gaps between regions that touch


@dataclass(frozen=True)
class Segmented:
    image: Path
    labels: Path
    # BSDS500's segments have no names of their own. These are for its `typical_segments`.
    segment_names: Mapping[int, str] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class NamedRegions:
    regions: Array  # [H, W] indices into `names`
    names: list[str]
    ignored: Array  # [H, W] true in and beside large unlabelled areas

    @property
    def outline(self) -> Array:
        """The pixels whose right or lower neighbour is in another region."""
        differs = np.zeros(self.regions.shape, bool)
        differs[:, :-1] = self.regions[:, :-1] != self.regions[:, 1:]
        differs[:-1] |= self.regions[:-1] != self.regions[1:]
        return differs & ~self.ignored


def _with_labels(
    splits: dict[str, list[Path]], images: Path, labels: Path
) -> dict[str, list[Segmented]]:
    def pair(image: Path) -> Segmented:
        return Segmented(image, labels / image.relative_to(images).with_suffix(".mat"))

    return {split: list(map(pair, paths)) for split, paths in splits.items()}


def read_segmented(root: Path) -> dict[str, list[Segmented]]:
    """The images of each split, with their label files."""
    if not root.is_dir():
        raise SemlineError(f"{root}: no such folder")
    if splits := bsds500(root):
        return _with_labels(splits, root / "images", root / "groundTruth")
    if splits := siftflow(root):
        return _with_labels(splits, root / "Images", root / "SemanticLabels")
    if drawings := [
        Segmented(labelme.image_of(path, c), path) for path, c in labelme.drawings(root)
    ]:
        return {ALL: drawings}
    raise SemlineError(f"{root}: no regions here; expected LabelMe files, BSDS500 or SIFT Flow")


def _read_mat(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content: dict[str, Any] = loadmat(file)
    except (OSError, ValueError, TypeError, IndexError, MatReadError, zlib.error) as error:
        raise SemlineError(f"{path}: {cause_of(error)}") from error
    return content


def read_segments(item: Segmented) -> list[Array]:
    """For each of BSDS500's labellers, [H, W] numbers from 0."""
    labellers = _read_mat(item.labels)["groundTruth"].ravel()
    return [np.unique(one["Segmentation"][0, 0], return_inverse=True)[1] for one in labellers]


def typical_segments(item: Segmented) -> Array:
    """Those of the labeller who drew the median number."""
    drawn = sorted(read_segments(item), key=np.max)
    return drawn[(len(drawn) - 1) // 2]


def _class_map(item: Segmented) -> tuple[Array, Mapping[int, str]]:
    """[H, W] a class for each pixel, and the names of those classes that have one."""
    if item.segment_names:
        return typical_segments(item), item.segment_names
    content = _read_mat(item.labels)
    if "S" not in content or "names" not in content:
        raise SemlineError(f"{item.labels}: its regions have no names")
    return content["S"], dict(enumerate(map("".join, content["names"].ravel()), 1))


def _paint_regions(item: Segmented, size: tuple[int, int] | None) -> tuple[Array, list[str]]:
    """[H, W] indices into the names, or -1. In a class map, a region is a connected part."""
    if item.labels.suffix != ".mat":
        return labelme.paint_regions(item.labels, size)
    classes, class_names = _class_map(item)
    regions: Array = np.full(classes.shape, -1, np.int32)
    names: list[str] = []
    for number in np.intersect1d(classes, list(class_names)):
        parts, count = ndimage.label(classes == number, np.ones((3, 3)))
        regions[parts > 0] = parts[parts > 0] - 1 + len(names)
        names += [class_names[number]] * count
    if size:
        regions = cv2.resize(regions, size, interpolation=cv2.INTER_NEAREST_EXACT)
    return regions, names


def region_names(item: Segmented) -> list[str]:
    return _paint_regions(item, (1, 1))[1]


def named_regions(item: Segmented, size: tuple[int, int] | None = None) -> NamedRegions:
    """The labels at (width, height), or at their own size. Thin gaps go to the nearest region."""
    regions, names = _paint_regions(item, size)
    missing = regions < 0
    if missing.all():
        return NamedRegions(np.zeros_like(regions), names, missing)
    nearest = ndimage.distance_transform_edt(missing, return_distances=False, return_indices=True)
    gap = int(_WIDEST_GAP * np.hypot(*regions.shape)) | 1
    # Growing back by more than was shrunk also hides the area's rim, where the truth is unknown.
    ignored = ndimage.maximum_filter(ndimage.minimum_filter(missing, gap), 2 * gap - 1)
    return NamedRegions(regions[tuple(nearest)], names, ignored)


def outlines(item: Segmented, size: tuple[int, int] | None = None) -> tuple[list[Array], Array]:
    """Each labeller's boundaries, and the pixels to ignore. `size` applies to named regions."""
    if item.labels.suffix == ".mat" and "groundTruth" in (content := _read_mat(item.labels)):
        drawn = [entry["Boundaries"][0, 0] > 0 for entry in content["groundTruth"].ravel()]
        return drawn, np.zeros_like(drawn[0])
    named = named_regions(item, size)
    return [named.outline], named.ignored
