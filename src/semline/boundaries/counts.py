"""What the priors are ratios of, counted over labelled images."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from semline.core.arrays import Array
from semline.datasets.segmentations import NamedRegions
from semline.segmentation.adjacency import Adjacency

RELATIONS = ("above", "below", "left", "right", "inside", "around")  # of the first to the second
_TOLERANCE = 0.0075  # of the diagonal, as in the Berkeley measure


def _near(mask: Array) -> Array:
    return ndimage.maximum_filter(mask, 2 * round(_TOLERANCE * np.hypot(*mask.shape)) + 1)


def _relations(adjacency: Adjacency, usable: Array) -> Array:
    """[boundaries] an index into RELATIONS: enclosure, or the way it faces on the whole."""
    regions, (starts, ends) = adjacency.regions, adjacency.steps.T
    is_sideways = ends - starts != regions.shape[1]
    starts_in_second = regions.ravel()[starts] != adjacency.pairs[adjacency.boundary_of, 0]
    facing = 2 * is_sideways + starts_in_second  # above, below, left or right
    votes = np.zeros((len(adjacency.pairs), 4))
    np.add.at(votes, (adjacency.boundary_of, facing), usable)
    votes -= votes[:, [1, 0, 3, 2]]  # the two flanks of a tower on a skyline cancel
    enclosed = np.bincount(adjacency.pairs.ravel(), minlength=adjacency.count) == 1
    enclosed[np.concatenate([regions[0], regions[-1], regions[:, 0], regions[:, -1]])] = False
    return np.select(enclosed[adjacency.pairs].T, [4, 5], votes.argmax(1))


@dataclass
class Counts:
    """Arrays over the observed concepts. Those for pairs count a pair in both orders."""

    present: Array  # [images, C]
    together: Array  # [C, C] images with a region of each
    touching: Array  # [C, C] images in which two such regions touch
    relations: Array  # [RELATIONS, C, C] touching regions
    length: Array  # [C, C] of their true boundaries
    found_length: Array  # [C, C] the part of it that mean shift finds
    edges: Array  # [C] mean shift's edge pixels in or beside the concept
    true_edges: Array  # [C] those of them that are on a true boundary

    @classmethod
    def empty(cls, images: int, concepts: int) -> "Counts":
        pairs = (concepts, concepts)
        shapes = (pairs, pairs, (len(RELATIONS), *pairs), pairs, pairs, concepts, concepts)
        return cls(
            np.zeros((images, concepts), bool), *(np.zeros(shape, np.int64) for shape in shapes)
        )

    def add(self, image: int, truth: NamedRegions, concepts: Array, found: Adjacency) -> None:
        """Count one image. `concepts` has one for each true region, and `found` is mean shift's."""
        regions = np.bincount(concepts[np.unique(truth.regions)], minlength=len(self.edges))
        self.present[image] = regions > 0
        self.together += np.outer(regions, regions) - np.diag(regions) > 0

        true, known = Adjacency.of(truth.regions), ~truth.ignored.ravel()
        usable = known[true.steps[:, 0]]
        is_found = _near(found.paint(np.ones(len(found.pairs))) > 0).ravel()[true.steps[:, 0]]
        length, found_length = (
            np.bincount(true.boundary_of[steps], minlength=len(true.pairs))
            for steps in (usable, usable & is_found)
        )
        relations, touching = _relations(true, usable), np.zeros_like(self.touching)
        first, second = concepts[true.pairs].T
        # RELATIONS has each relation beside its converse.
        for pair, relation in (((first, second), relations), ((second, first), relations ^ 1)):
            np.maximum.at(touching, pair, length > 0)
            np.add.at(self.relations, (relation, *pair), length > 0)
            np.add.at(self.length, pair, length)
            np.add.at(self.found_length, pair, found_length)
        self.touching += touching

        pixels = found.steps[known[found.steps]]
        owners = concepts[truth.regions.ravel()[pixels]]
        np.add.at(self.edges, owners, 1)
        np.add.at(self.true_edges, owners, _near(truth.outline).ravel()[pixels])
