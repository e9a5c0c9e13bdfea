"""Data sets whose labels are regions: BSDS500, SIFT Flow, and polygons drawn in LabelMe."""

import zlib
from dataclasses import dataclass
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
from semline.datasets.splits import hold_out

_WIDEST_GAP = 0.02  # of the diagonal; labellers leave narrower gaps between regions that touch


@dataclass(frozen=True)
class Segmented:
    image: Path
    labels: Path


@dataclass(frozen=True)
class NamedRegions:
    regions: Array  # [H, W] indices into `names`
    names: list[str]
    ignored: Array  # [H, W] true in and beside large unlabelled areas

    @property
    def outline(self) -> Array:
        """The pixels whose right or lower neighbour is in another region."""
        right, below = (
            np.diff(self.regions, axis=a, append=self.regions.take([-1], a)) for a in (1, 0)
        )
        return ((right != 0) | (below != 0)) & ~self.ignored


def _beside(
    root: Path, folder: str, labels: str, splits: dict[str, list[Path]]
) -> dict[str, list[Segmented]]:
    return {
        split: [
            Segmented(p, root / labels / p.relative_to(root / folder).with_suffix(".mat"))
            for p in paths
        ]
        for split, paths in splits.items()
    }


def read_segmented(root: Path) -> dict[str, list[Segmented]]:
    """The images of each split, with their label files."""
    if not root.is_dir():
        raise SemlineError(f"{root}: no such folder")
    if splits := bsds500(root):
        return _beside(root, "images", "groundTruth", splits)
    if splits := siftflow(root):
        return _beside(root, "Images", "SemanticLabels", splits)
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


def _class_map(path: Path) -> tuple[Array, list[str]]:
    """SIFT Flow has a class for each pixel, so a region is a connected part of a class."""
    content = _read_mat(path)
    if "S" not in content or "names" not in content:
        raise SemlineError(f"{path}: its regions have no names")
    classes, regions, names = content["S"], np.full(content["S"].shape, -1), list[str]()
    for number in np.unique(classes[classes > 0]):
        parts, count = ndimage.label(classes == number, np.ones((3, 3)))
        regions[parts > 0] = parts[parts > 0] - 1 + len(names)
        names += [str(content["names"].ravel()[number - 1][0])] * count
    return regions, names


def region_names(item: Segmented) -> list[str]:
    is_class_map = item.labels.suffix == ".mat"
    return (
        _class_map(item.labels) if is_class_map else labelme.paint_regions(item.labels, (1, 1))
    )[1]


def named_regions(item: Segmented, size: tuple[int, int] | None = None) -> NamedRegions:
    """The labels at (width, height), or at their own size. Thin gaps go to the nearest region."""
    if item.labels.suffix == ".mat":
        regions, names = _class_map(item.labels)
        if size:
            regions = cv2.resize(
                regions.astype(np.int32), size, interpolation=cv2.INTER_NEAREST_EXACT
            )
    else:
        regions, names = labelme.paint_regions(item.labels, size)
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


def with_validation(root: Path, share: float, seed: int) -> dict[str, list[Segmented]]:
    """Validation images are held out from the training ones, since not every copy has its own."""
    splits = read_segmented(root)
    if not (splits.get("train") and splits.get("test")):
        raise SemlineError(f"{root}: needs both a train and a test split")
    train, validation = hold_out(splits["train"], share, seed)
    return {"train": train, "val": validation, "test": splits["test"]}
