"""Visual exemplars for each concept, and the concepts that a region most resembles."""

import math
import warnings
from dataclasses import dataclass

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.linalg import eigh
from scipy.spatial.distance import cdist
from scipy.special import softmax

from semline.boundaries.settings import ConceptSettings
from semline.core.arrays import Array

_SHRINKAGE = 0.05  # towards uncorrelated features, so that a few regions are enough to fit
_KERNEL_VARIANCE = 2.0  # in units of the variance within a concept


@dataclass(frozen=True)
class Matches:
    concepts: Array  # [regions, K] best first
    probabilities: Array  # [regions, K] that add up to 1
    residuals: Array  # [regions] the mean squared difference from the nearest exemplar


def _discriminants(features: Array, concepts: Array, dimensions: int) -> Array:
    """Fisher's directions: concepts lie far apart, and each has unit spread."""
    scale = features.std(0) + 1e-3
    scaled = (features - features.mean(0)) / scale
    present, members = np.unique(concepts, return_inverse=True)
    centres = np.array([scaled[concepts == concept].mean(0) for concept in present])[members]
    within = (scaled - centres).T @ (scaled - centres) / len(scaled)
    within += _SHRINKAGE * np.eye(len(scale))
    directions = eigh(centres.T @ centres / len(scaled), within)[1][:, ::-1]
    return directions[:, : min(dimensions, len(present) + 1)] / scale[:, None]


@dataclass(frozen=True)
class Exemplars:
    projection: Array  # [features, dimensions]
    vectors: Array  # [exemplars, dimensions]
    concepts: Array  # [exemplars]
    support: Array  # [exemplars] how many training regions each stands for

    @classmethod
    def fit(cls, features: Array, concepts: Array, settings: ConceptSettings) -> "Exemplars":
        """Cluster each concept's regions. A concept with few keeps them all."""
        projection = _discriminants(features.astype(np.float64), concepts, settings.dimensions)
        groups = []
        for concept in np.unique(concepts):
            projected = features[concepts == concept] @ projection
            starts = projected[:: math.ceil(len(projected) / settings.exemplars)]
            with warnings.catch_warnings(action="ignore"):  # about empty clusters, dropped below
                centres, nearest = kmeans2(projected, starts, minit="matrix")
            used, support = np.unique(nearest, return_counts=True)
            groups.append((centres[used].astype(np.float32), np.full(len(used), concept), support))
        return cls(projection.astype(np.float32), *map(np.concatenate, zip(*groups, strict=True)))

    def match(self, features: Array, top_k: int) -> Matches:
        distances = cdist(features @ self.projection, self.vectors, "sqeuclidean")
        votes = softmax(np.log(self.support) - distances / (2 * _KERNEL_VARIANCE), axis=1)
        present, starts = np.unique(self.concepts, return_index=True)
        probabilities = np.add.reduceat(votes, starts, axis=1)
        best = np.argsort(-probabilities, axis=1, kind="stable")[:, :top_k]
        kept = np.take_along_axis(probabilities, best, 1)
        residuals = distances.min(1) / self.vectors.shape[1]
        return Matches(present[best], kept / kept.sum(1, keepdims=True), residuals)
