"""How strong the boundary between two regions is, given the concepts on each side."""

from dataclasses import dataclass

import numpy as np

from semline.boundaries.exemplars import Matches
from semline.core.arrays import Array

_CLIPPED_PERCENT = 2  # of training boundaries, in Eq. 2


@dataclass(frozen=True)
class Calibration:
    mu: float
    sigma: float
    gain: float  # on Eq. 2's sum, whose products of four priors are tiny

    @classmethod
    def fit(cls, sides: Array, distances: Array, product: Array) -> "Calibration":
        """Spread the [boundaries, 2, K] concepts of training boundaries over the whole range."""
        seen = _across(distances, sides)
        unscaled = cls(float(seen.mean()), float(seen.std()) or 1.0, 1.0)
        sums = np.abs(_across(product * unscaled.squash(distances), sides).sum((1, 2)))
        largest = float(np.percentile(sums, 100 - _CLIPPED_PERCENT)) or 0.5
        return cls(unscaled.mu, unscaled.sigma, 0.5 / largest)

    def squash(self, distances: Array) -> Array:
        """From -1/2 to 1/2. It rises with distance as the paper's text says, against its sign."""
        return np.arctan((distances - self.mu) / self.sigma) / np.pi


def _across(table: Array, sides: Array) -> Array:
    """[boundaries, K, K] a [C, C] table's entries for each concept on one side and the other."""
    return table[sides[:, 0, :, None], sides[:, 1, None, :]]


def equation_1(sides: Array, distances: Array, calibration: Calibration) -> Array:
    """The mean over distinct pairs: two concepts that are both on both sides count once."""
    if not len(sides):
        return np.empty(0)
    same = sides[:, 0, :, None] == sides[:, 1, None, :]
    repeated = same.any(2, keepdims=True) & same.any(1, keepdims=True) & ~same
    terms = _across(calibration.squash(distances), sides)
    return 0.5 + np.average(terms, (1, 2), np.where(repeated, 0.5, 1))


def equation_2(sides: Array, distances: Array, product: Array, calibration: Calibration) -> Array:
    sums = _across(product * calibration.squash(distances), sides).sum((1, 2))
    return (0.5 + calibration.gain * sums).clip(0, 1)


def expected(table: Array, matches: Matches, pairs: Array) -> Array:
    """[boundaries] the mean of a [C, C] table, weighted by the probabilities of the concepts."""
    first, second = matches.probabilities[pairs.T]
    return np.einsum("bij,bi,bj->b", _across(table, matches.concepts[pairs]), first, second)
