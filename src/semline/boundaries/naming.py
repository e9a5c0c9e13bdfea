"""Name the regions that a method has found, for an explanation."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from semline.boundaries.exemplars import Matches
from semline.core.arrays import Array
from semline.regions.grouping import main_regions
from semline.regions.namer import shipped_namer
from semline.regions.vocabulary import UNKNOWN, Name
from semline.segmentation.adjacency import Adjacency
from semline.wordnet.database import plain_word
from semline.wordnet.hierarchy import Hierarchy
from semline.wordnet.lineage import Parents

_THRESHOLD = 0.8  # the probability that a name needs; a page shows no confidence beside it
_FARTHEST = 3.0  # from the nearest exemplar, in variances of a concept


@dataclass(frozen=True)
class NamedGroups:
    """The method's regions, gathered into groups that have one name each."""

    owners: Array  # [regions] indices into `names`
    names: list[Name]
    parents: Parents
    words: Mapping[str, str]

    @classmethod
    def by_namer(cls, pixels: Array, adjacency: Adjacency) -> "NamedGroups":
        """As `semline regions` groups and names them."""
        namer = shipped_namer()
        maps, vocabulary = namer.encode(pixels), namer.vocabulary
        partition = main_regions(adjacency, maps, vocabulary)
        owners = np.zeros(adjacency.count, int)
        owners[adjacency.regions] = partition
        names = namer.names(maps, partition, _THRESHOLD)
        return cls(owners, names, vocabulary.parents, vocabulary.words)

    @classmethod
    def by_exemplars(cls, matches: Matches, hierarchy: Hierarchy) -> "NamedGroups":
        """Each stands alone. One unlike every exemplar has no name, however clear the nearest."""
        best, probabilities = matches.concepts[:, 0], matches.probabilities[:, 0]
        names = [UNKNOWN] * len(best)
        is_named = (probabilities >= _THRESHOLD) & (matches.residuals <= _FARTHEST)
        for region in np.flatnonzero(is_named):
            concept = hierarchy.observed[best[region]]
            confidence = round(float(probabilities[region]), 3)
            names[region] = Name(concept, plain_word(concept), confidence)
        return cls(np.arange(len(names)), names, hierarchy.parents, {})

    def word(self, concept: str) -> str:
        return self.words.get(concept) or plain_word(concept)
