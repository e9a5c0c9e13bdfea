"""Whether more labellers draw a boundary the farther apart its two concepts are."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import ndimage
from scipy.stats import spearmanr

from semline.core.arrays import Array
from semline.datasets.segmentations import Segmented, outlines, typical_segments
from semline.metrics.boundaries import TOLERANCE
from semline.metrics.lines import interval
from semline.segmentation.adjacency import Adjacency
from semline.wordnet.hierarchy import Hierarchy

_RESAMPLES = 500


def others_who_drew(adjacency: Adjacency, drawn: Sequence[Array]) -> Array:
    """[boundaries] of one labeller's segments: the share of the other labellers who drew each.

    drawn: every labeller's boundaries as a mask, that one's included.
    """
    reach = TOLERANCE * np.hypot(*adjacency.regions.shape)
    votes = np.sum([ndimage.distance_transform_edt(~mask) <= reach for mask in drawn], 0)
    return (adjacency.mean_along(votes) - 1) / (len(drawn) - 1)


def distances_and_shares(item: Segmented, hierarchy: Hierarchy, shortest: int) -> Array:
    """[boundaries, 2] for those of at least `shortest` steps between two named segments."""
    adjacency = Adjacency.of(typical_segments(item))
    concepts = np.full(adjacency.count, -1)
    for segment, sense in item.segment_names.items():
        if sense in hierarchy.observed:
            concepts[segment] = hierarchy.observed.index(sense)
    first, second = concepts[adjacency.pairs].T
    shares = others_who_drew(adjacency, outlines(item)[0])
    kept = (first >= 0) & (second >= 0) & (adjacency.lengths >= shortest)
    return np.column_stack([hierarchy.distances[first, second], shares])[kept]


def resamples(images: int) -> Array:
    return np.random.default_rng(0).integers(images, size=(_RESAMPLES, images))


def summarise_agreement(images: Sequence[Array]) -> dict[str, Any]:
    """images: [boundaries, 2] WordNet distances, 0 within a concept, and shares of labellers."""

    def correlation(chosen: Sequence[int] | Array) -> float:
        rows = np.concatenate([images[index] for index in chosen])
        return float(spearmanr(*rows[rows[:, 0] > 0].T).statistic)

    distances, shares = np.concatenate(images).T
    differ = distances > 0
    is_far = distances > np.median(distances[differ])
    kinds = {"same": ~differ, "near": differ & ~is_far, "far": is_far}
    return {
        "boundaries": {kind: int(mask.sum()) for kind, mask in kinds.items()},
        "drawn_by": {kind: round(float(shares[mask].mean()), 3) for kind, mask in kinds.items()},
        "spearman": round(correlation(range(len(images))), 3),
        "interval": interval([correlation(chosen) for chosen in resamples(len(images))], 3),
    }
