"""Partition a picture: by mean shift, as the paper does, or along the ridges of an edge map."""

from dataclasses import dataclass

import cv2
import numpy as np

from semline.core.arrays import Array
from semline.photos.colour import to_lab
from semline.segmentation.adjacency import Adjacency, join, pixel_pairs
from semline.segmentation.features import region_means
from semline.segmentation.merging import merge_levels


@dataclass
class RegionSettings:
    """`regions` in `conf/task/edges.yaml` explains them."""

    side: int
    spatial_radius: int
    colour_radius: float
    smallest: int
    faintest: float
    weakest: float


def colour_contrast(adjacency: Adjacency, lab: Array) -> Array:
    """[boundaries] the distance between the mean colours on either side."""
    colours = region_means(adjacency.regions, lab)[adjacency.pairs]
    return np.linalg.norm(colours[:, 0] - colours[:, 1], axis=1)


def _absorb_small(regions: Array, lab: Array, smallest: int) -> Adjacency:
    """Join each small region to the neighbour nearest in colour, until none is small."""
    while True:
        adjacency = Adjacency.of(regions)
        by_contrast = adjacency.pairs[np.argsort(colour_contrast(adjacency, lab), kind="stable")]
        members, first_seen = np.unique(by_contrast, return_index=True)
        nearest_pairs = by_contrast[first_seen // 2]  # the indices are into the flattened pairs
        small = np.bincount(regions.ravel())[members] < smallest
        if not small.any():
            return adjacency
        regions = join(adjacency.count, nearest_pairs[small])[regions]


def mean_shift_regions(pixels: Array, settings: RegionSettings) -> Adjacency:
    """Comaniciu and Meer's segmentation: filter, group pixels by their modes, drop specks."""
    lab = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab)
    modes = cv2.pyrMeanShiftFiltering(
        lab, settings.spatial_radius, settings.colour_radius, maxLevel=0
    ).astype(np.float32)
    alike = (
        np.linalg.norm(np.diff(modes, axis=axis), axis=-1) < settings.colour_radius / 4
        for axis in (1, 0)
    )
    regions = join(lab[..., 0].size, pixel_pairs(*alike)).reshape(lab.shape[:2])
    return _absorb_small(regions, to_lab(pixels), settings.smallest)


def _watershed(edges: Array, faintest: float) -> Adjacency:
    """The basins of an edge map: each pixel drains into its lowest neighbour."""
    relief = np.maximum(edges, faintest)  # flat ground is one basin
    height, width = relief.shape
    padded = np.pad(relief, 1, constant_values=np.inf)
    around = [relief, padded[1:-1, :-2], padded[1:-1, 2:], padded[:-2, 1:-1], padded[2:, 1:-1]]
    downhill = np.array([0, -1, 1, -width, width])[np.argmin(around, 0)].ravel()
    index = np.arange(height * width)
    flat = pixel_pairs(relief[:, 1:] == relief[:, :-1], relief[1:] == relief[:-1])
    level = flat[(downhill[flat] == 0).all(1)]
    basins = join(len(index), np.vstack([np.column_stack([index, index + downhill]), level]))
    return Adjacency.of(basins.reshape(height, width))


def edge_regions(edges: Array, settings: RegionSettings) -> Adjacency:
    """Basins merged across their weak edges."""
    basins = _watershed(edges, settings.faintest)
    levels = merge_levels(basins, basins.mean_along(edges), settings.weakest)
    groups = join(basins.count, basins.pairs[levels < settings.weakest])
    return Adjacency.of(groups[basins.regions])
