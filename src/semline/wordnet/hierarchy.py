"""WordNet reduced to the observed concepts and their ancestors."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.wordnet.database import as_word, word_of
from semline.wordnet.lineage import lineage

_SHORTEST_LINK = 1e-9  # a link of length zero would count as no link
_MOST_LISTED, _SUGGESTED = 40, 5  # names, in a message


@dataclass(frozen=True)
class Hierarchy:
    parents: dict[str, list[str]]  # for every node
    observed: list[str]  # the concepts that regions were labelled with
    counts: list[int]  # how many regions each of those has
    names: dict[str, str]  # the concept for each of the data set's own names

    @cached_property
    def nodes(self) -> list[str]:
        return list(self.parents)

    @cached_property
    def members(self) -> Array:
        """[nodes, observed] whether a concept is the node or lies under it.

        Summing over these sets counts a concept once, even where it has several parents.
        """
        lineages = [lineage(concept, self.parents) for concept in self.observed]
        return np.array([[node in above for above in lineages] for node in self.nodes])

    @cached_property
    def information(self) -> Array:
        """[nodes] the negative logarithm of the share of regions under each."""
        return -np.log(self.members @ self.counts / sum(self.counts))

    @cached_property
    def distances(self) -> Array:
        """[observed, observed] shortest paths. A link is as long as the information it adds."""
        index = {node: i for i, node in enumerate(self.nodes)}
        links = [(index[node], index[parent]) for node in index for parent in self.parents[node]]
        children, parents = np.array(links, int).reshape(-1, 2).T
        lengths = self.information[children] - self.information[parents] + _SHORTEST_LINK
        graph = sparse.csr_array((lengths, (children, parents)), (len(index), len(index)))
        observed = [index[concept] for concept in self.observed]
        return shortest_path(graph, directed=False, indices=observed)[:, observed]

    def with_words(self, words: Mapping[str, str]) -> "Hierarchy":
        """Its nodes answer to their plain `words` too, and those replace senses as names."""
        plain = {word: node for node, word in words.items() if node in self.parents}
        # Any of those may be observed. The root is not, so `has_vocabulary_words` can always tell.
        plain |= {word_of(node): node for node in self.nodes if not self.parents[node]}
        aliases = {name: concept for name, concept in self.names.items() if name != concept}
        return replace(self, names=dict(sorted((plain | aliases).items())))

    @property
    def has_vocabulary_words(self) -> bool:
        """Whether `with_words` named it. A data set's own names cover only what is observed."""
        return not set(self.names.values()) <= set(self.observed)

    def find(self, name: str) -> int:
        """The node for a concept, for its word alone, or for one of the data set's names."""
        word = as_word(name)
        wanted = next((c for alias, c in self.names.items() if as_word(alias) == word), word)
        found = [node for node in self.nodes if wanted in (node, word_of(node))]
        if len(found) > 1:
            raise SemlineError(
                f"{name!r} has {len(found)} senses in this model: {', '.join(found)}"
            )
        if not found:
            known = list(self.names)
            listed = f"{', '.join(known)} and their ancestors"
            if len(known) > _MOST_LISTED:
                nearest = get_close_matches(word, known, _SUGGESTED, 0)
                listed = f"{len(known)} names, such as {', '.join(nearest)}"
            raise SemlineError(f"{name!r} is not in this model, which knows {listed}")
        return self.nodes.index(found[0])
