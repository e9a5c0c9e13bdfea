"""The paper's six priors, for any node of the hierarchy."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from semline.boundaries.counts import RELATIONS, Counts
from semline.core.arrays import Array
from semline.wordnet.hierarchy import Hierarchy


def _share(part: float, whole: float) -> float | None:
    return round(float(part / whole), 4) if whole else None


def _smoothed(parts: Array, wholes: Array) -> Array:
    """Shares, with one made-up observation at the overall share for what was rarely seen."""
    return (parts + parts.sum() / max(wholes.sum(), 1)) / (wholes + 1)


@dataclass(frozen=True)
class Priors:
    """A node's counts are its own plus those of every concept under it."""

    hierarchy: Hierarchy
    counts: Counts

    def _images_with(self, members: Array) -> Array:
        # An image with both a tree and grass is one image with a plant.
        return self.counts.present @ members

    def concept(self, name: str) -> dict[str, Any]:
        """P(C | I) as `in_image`, and P(E | C) as `edge_is_boundary`."""
        node = self.hierarchy.find(name)
        members, counts = self.hierarchy.members[node], self.counts
        return {
            "concept": self.hierarchy.nodes[node],
            "regions": int(members @ self.hierarchy.counts),
            "in_image": _share(self._images_with(members).sum(), len(counts.present)),
            "edge_is_boundary": _share(members @ counts.true_edges, members @ counts.edges),
        }

    def pair(self, first: str, second: str) -> dict[str, Any]:
        """All six priors for two concepts. One that nothing was observed for is None."""
        a, b = (self.hierarchy.members[self.hierarchy.find(name)] for name in (first, second))
        counts = self.counts
        relations = a @ counts.relations @ b
        return {
            "first": self.concept(first),
            "second": self.concept(second),
            "same_image": _share(
                (self._images_with(a) & self._images_with(b)).sum(), len(counts.present)
            ),
            "share_boundary": _share(a @ counts.touching @ b, a @ counts.together @ b),
            "relation": {
                name: _share(n, relations.sum())
                for name, n in zip(RELATIONS, relations, strict=True)
            },
            "detectable": _share(a @ counts.found_length @ b, a @ counts.length @ b),
        }

    @cached_property
    def product(self) -> Array:
        """[observed, observed] Eq. 2's P(B | Ci, Cj) P(D | Ci, Cj) P(E | Ci) P(E | Cj)."""
        counts = self.counts
        is_boundary = _smoothed(counts.true_edges, counts.edges)
        shared = _smoothed(counts.touching, counts.together)
        detectable = _smoothed(counts.found_length, counts.length)
        return shared * detectable * np.outer(is_boundary, is_boundary)
