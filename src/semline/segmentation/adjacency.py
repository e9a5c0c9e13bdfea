"""Which regions of a partition touch, and along which pixels."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from semline.core.arrays import Array


def pixel_pairs(across: Array, down: Array) -> Array:
    """[N, 2] flat indices of the neighbours chosen by masks of [H, W - 1] and [H - 1, W]."""
    height, width = len(across), down.shape[1]
    index = np.arange(height * width, dtype=np.int32).reshape(height, width)
    left, upper = index[:, :-1][across], index[:-1][down]
    return np.column_stack(
        [np.concatenate([left, upper]), np.concatenate([left + 1, upper + width])]
    )


def join(count: int, pairs: Array) -> Array:
    """[count] group numbers from 0, where each of the [N, 2] pairs is in one group."""
    graph = sparse.coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), (count, count))
    return connected_components(graph, directed=False)[1]


@dataclass(frozen=True)
class Adjacency:
    """A boundary is all that two regions share. It is made of steps between neighbouring pixels."""

    regions: Array  # [H, W] numbers from 0
    pairs: Array  # [boundaries, 2] regions, the lower number first
    lengths: Array  # [boundaries] in steps
    steps: Array  # [steps, 2] flat pixel indices, the left or upper one first
    boundary_of: Array  # [steps]

    @classmethod
    def of(cls, regions: Array) -> "Adjacency":
        steps = pixel_pairs(regions[:, 1:] != regions[:, :-1], regions[1:] != regions[:-1])
        sides, count = regions.ravel()[steps].astype(np.int64), int(regions.max()) + 1
        keys = np.minimum(*sides.T) * count + np.maximum(*sides.T)
        keys, boundary_of, lengths = np.unique(keys, return_inverse=True, return_counts=True)
        return cls(regions, np.column_stack(np.divmod(keys, count)), lengths, steps, boundary_of)

    @property
    def count(self) -> int:
        return int(self.regions.max()) + 1

    def mean_along(self, values: Array) -> Array:
        """[boundaries] the mean of an [H, W] map, taking the higher side of each step."""
        along = np.maximum(*values.ravel()[self.steps].T)
        return np.bincount(self.boundary_of, along, len(self.pairs)) / self.lengths

    def paint(self, strengths: Array) -> Array:
        """[H, W] each boundary's strength on its pixels, and 0 elsewhere."""
        painted = np.zeros(self.regions.size, np.float32)
        np.maximum.at(painted, self.steps[:, 0], strengths.astype(np.float32)[self.boundary_of])
        return painted.reshape(self.regions.shape)
