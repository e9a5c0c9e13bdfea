"""Merge the many regions between a photo's edges into its few things and stretches of stuff."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from semline.core.arrays import Array
from semline.regions.namer import FeatureMaps
from semline.regions.vocabulary import Descriptions, Vocabulary
from semline.segmentation.adjacency import Adjacency, join
from semline.segmentation.merging import merge_levels

_PIECES = 200  # at most, after merging by edges alone
_APPEARANCE = 0.3  # its weight beside the embedding
_FAINT_EDGE = 0.1  # added to every edge, so that a difference counts where there is none
_NEGLIGIBLE_COST = 0.001  # the cost up to which two groups are merged before they are named
_MOST_REGIONS = 16
_SPECK = 0.004  # of the photo; too small to be named
_SMALL = 0.03  # of the photo; too small to stand without a confident name
_CONFIDENT = 0.7
_ALIKE = 0.8  # the Bhattacharyya coefficient of two distributions, from which neighbours merge


@dataclass(frozen=True)
class _Groups:
    """Pieces that are being merged. A group that has been absorbed has no area and no border."""

    owners: Array  # [pieces] the group that each is in
    areas: Array  # [pieces] shares of the photo
    borders: Array  # [2, pieces, pieces] their length, and the edge strength summed along them
    described: Descriptions
    points: Array  # [pieces, C + F] the descriptions, as their distances are measured

    def merge(self, kept: int, gone: int) -> None:
        both = [kept, gone]
        for means in (self.described.embeddings, self.described.appearances, self.points):
            means[kept] = self.areas[both] @ means[both] / self.areas[both].sum()
        self.areas[both] = self.areas[both].sum(), 0
        self.owners[self.owners == gone] = kept
        self.borders[:, kept] += self.borders[:, gone]
        self.borders[:, :, kept] = self.borders[:, kept]
        self.borders[:, gone] = self.borders[:, :, gone] = self.borders[:, kept, kept] = 0

    def neighbours(self) -> Array:
        """[pairs, 2]"""
        return np.argwhere(np.triu(self.borders[0] > 0))

    def costs(self, pairs: Array) -> Array:
        """Ward's criterion, times the strength of the edge in between."""
        first, second = pairs.T
        sizes = self.areas[first] * self.areas[second] / (self.areas[first] + self.areas[second])
        gaps = self.points[first] - self.points[second]
        lengths, strengths = self.borders[:, first, second]
        return sizes * np.einsum("pc,pc->p", gaps, gaps) * (strengths / lengths + _FAINT_EDGE)


def _pieces(fine: Adjacency, edges: Array) -> Adjacency:
    """Merge across the weakest edges, so that the tables of pairs stay small."""
    order = np.argsort(merge_levels(fine, fine.mean_along(edges)), kind="stable")

    def after(merges: int) -> Array:
        return join(fine.count, fine.pairs[order[:merges]])

    fewest_merges = bisect_left(range(len(order)), True, key=lambda n: after(n).max() < _PIECES)
    return Adjacency.of(after(fewest_merges)[fine.regions])


def _merge_cheapest(groups: _Groups) -> None:
    while len(pairs := groups.neighbours()):
        costs = groups.costs(pairs)
        if costs.min() > _NEGLIGIBLE_COST and np.count_nonzero(groups.areas) <= _MOST_REGIONS:
            costs[groups.areas[pairs].min(1) >= _SPECK] = np.inf
        if np.isinf(costs.min()):
            return
        groups.merge(*pairs[costs.argmin()])


def _merge_by_name(groups: _Groups, vocabulary: Vocabulary) -> None:
    while len(pairs := groups.neighbours()):
        present, sides = np.unique(pairs, return_inverse=True)
        probabilities = vocabulary.probabilities(groups.described[present])
        names = vocabulary.names(probabilities)
        overlaps = np.sqrt(probabilities)[sides].prod(1).sum(1)
        overlaps += [names[a].is_same_as(names[b]) for a, b in sides]
        is_doubtful = np.array([name.confidence < _CONFIDENT for name in names])
        has_scrap = (is_doubtful & (groups.areas[present] < _SMALL))[sides].any(1)
        if overlaps.max() >= _ALIKE:
            groups.merge(*pairs[overlaps.argmax()])
        elif has_scrap.any():
            groups.merge(*pairs[has_scrap][groups.costs(pairs[has_scrap]).argmin()])
        else:
            return


def main_regions(fine: Adjacency, maps: FeatureMaps, vocabulary: Vocabulary) -> Array:
    """[H, W] connected unions of the `fine` regions, numbered from 0 by falling area."""
    pieces = _pieces(fine, maps.edges)
    borders = np.zeros((2, pieces.count, pieces.count))
    borders[:, *pieces.pairs.T] = pieces.lengths, pieces.lengths * pieces.mean_along(maps.edges)
    described = maps.describe(pieces.regions)
    appearances = _APPEARANCE * described.appearances / vocabulary.spread[1]
    groups = _Groups(
        np.arange(pieces.count),
        np.bincount(pieces.regions.ravel()) / pieces.regions.size,
        borders + borders.swapaxes(1, 2),
        described,
        np.hstack([described.embeddings, appearances]),
    )
    _merge_cheapest(groups)
    _merge_by_name(groups, vocabulary)
    ranks = np.argsort(np.argsort(-groups.areas, kind="stable"))
    return ranks[groups.owners][pieces.regions]
