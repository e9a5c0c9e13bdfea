"""Choose the boundaries that are worth explaining, name their sides, and give the reasons."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from semline.boundaries.evidence import STRONG, Evidence
from semline.boundaries.reasons import Term, terms_of
from semline.boundaries.weights import expected
from semline.core.arrays import Array
from semline.photos.reading import Picture
from semline.regions.grouping import main_regions
from semline.regions.namer import shipped_namer
from semline.regions.vocabulary import UNKNOWN, Name
from semline.wordnet.database import plain_word
from semline.wordnet.hierarchy import Hierarchy
from semline.wordnet.lineage import ways_to_meet

_SURE = 0.8  # the chance that a name needs; a page shows no confidence beside it
_FARTHEST = 3.0  # from the nearest exemplar, in variances of a concept
_SHORTEST = 0.03  # of the diagonal; a shorter boundary is too small to point at
_SMALLEST = 0.003  # of the photo; a smaller region is too small to see


@dataclass(frozen=True)
class Things:
    """The method's regions, gathered into things with names."""

    owners: Array  # [regions] indices into `names`
    names: list[Name]
    parents: Mapping[str, list[str]]
    words: Mapping[str, str]

    @classmethod
    def in_vocabulary(cls, pixels: Array, evidence: Evidence) -> "Things":
        namer, adjacency = shipped_namer(), evidence.adjacency
        view, vocabulary = namer.look(pixels), namer.vocabulary
        partition, owners = (
            main_regions(adjacency, view, vocabulary),
            np.zeros(adjacency.count, int),
        )
        owners[adjacency.regions] = partition
        names = namer.names(view, partition, _SURE)
        return cls(owners, names, vocabulary.parents, vocabulary.words)

    @classmethod
    def among_own(cls, hierarchy: Hierarchy, evidence: Evidence) -> "Things":
        """A region that is unlike every exemplar has no name, however clear the nearest is."""
        matches, names = evidence.matches, []
        words = {concept: plain_word(concept) for concept in hierarchy.observed}
        for best, chance, gap in zip(
            matches.concepts[:, 0], matches.chances[:, 0].tolist(), matches.gaps, strict=True
        ):
            concept, is_sure = hierarchy.observed[best], chance >= _SURE and gap <= _FARTHEST
            names.append(Name(concept, words[concept], round(chance, 3)) if is_sure else UNKNOWN)
        return cls(np.arange(len(names)), names, hierarchy.parents, words)

    def word(self, concept: str) -> str:
        return self.words.get(concept) or plain_word(concept)


@dataclass(frozen=True)
class Explained:
    line: Array  # [steps] flat indices of the boundary's pixels
    sides: Array  # [2, regions] whether each of the method's regions is on that side
    names: list[Name]
    path: list[str]  # through WordNet from one name to the other; empty if either is unknown
    meeting: str | None  # the ancestor at which it turns
    strength: float
    is_strong: bool
    terms: list[Term]
    visual: float
    distance: float

    @property
    def reason(self) -> str:
        causes = "; ".join(f"{t.text[0].lower()}{t.text[1:]} ({t.value:+.2f})" for t in self.terms)
        return f"{'Strong' if self.is_strong else 'Weak'}, {self.strength:.2f}: {causes}."

    def row(self, picture: Picture) -> dict[str, Any]:
        height, width = picture.pixels.shape[:2]
        points = np.column_stack([self.line % width, self.line // width])
        middle = points[np.linalg.norm(points - points.mean(0), axis=1).argmin()] + 0.5
        return {
            "point": (middle * [picture.width / width, picture.height / height]).round(1).tolist(),
            "strength": self.strength,
            "visual": self.visual,
            "distance": self.distance,
            "sides": [{n.concept: n.confidence} if n.concept else {} for n in self.names],
            "names": [name.word for name in self.names],
            "path": self.path,
            "terms": [asdict(term) for term in self.terms],
            "reason": self.reason,
        }


def _candidates(evidence: Evidence, owners: Array, strong: float) -> list[tuple[Array, Array]]:
    """The method's boundaries that make up each one worth showing, and its sides; longest first.

    Those are all that lies between two things, and the weak boundaries within one.
    """
    adjacency, size = evidence.adjacency, evidence.adjacency.regions.shape
    areas = np.bincount(adjacency.regions.ravel()) / np.prod(size)
    between = np.sort(owners[adjacency.pairs], axis=1)
    is_within = between[:, 0] == between[:, 1]
    numbers = np.arange(len(between))
    # A boundary within a thing stands alone, under a key that no pair of things has.
    keys = np.where(is_within, -1 - numbers, between[:, 0] * len(owners) + between[:, 1])
    groups = np.unique(keys, return_inverse=True)[1]
    lengths, found = np.bincount(groups, adjacency.lengths), []
    for group in np.argsort(-lengths, kind="stable")[
        : (lengths >= _SHORTEST * np.hypot(*size)).sum()
    ]:
        parts = np.flatnonzero(groups == group)
        first = parts[0]
        if is_within[first]:
            sides = np.arange(len(owners)) == adjacency.pairs[first, :, None]
        else:
            sides = owners == between[first, :, None]
        is_inner_outline = is_within[first] and evidence.strengths[first] > strong
        if (sides @ areas).min() >= _SMALLEST and not is_inner_outline:
            found.append((parts, sides))
    return found


def explain(
    evidence: Evidence, things: Things, distances: Array, method: str, count: int
) -> list[Explained]:
    """The longest strong boundaries, then the longest weak ones. Numbers are means along each."""
    adjacency, strong = evidence.adjacency, STRONG[method]
    apart = expected(distances, evidence.matches, adjacency.pairs)

    def mean(values: Array, parts: Array) -> float:
        return round(float(np.average(values[parts], weights=adjacency.lengths[parts])), 2)

    def describe(parts: Array, sides: Array) -> Explained:
        first, second = names = [things.names[things.owners[side.argmax()]] for side in sides]
        up, down = list[str](), list[str]()
        if first.concept and second.concept:
            up, down = ways_to_meet(first.concept, second.concept, things.parents)
        strength = mean(evidence.strengths, parts)
        return Explained(
            line=adjacency.steps[np.isin(adjacency.boundary_of, parts), 0],
            sides=sides,
            names=names,
            path=up + down[-2::-1],
            meeting=up[-1] if up else None,
            strength=strength,
            is_strong=strength > strong,
            terms=terms_of(
                {c: mean(strengths, parts) for c, strengths in evidence.stages.items()}, strong
            ),
            visual=mean(evidence.visual, parts),
            distance=mean(apart, parts),
        )

    clear, faint = list[tuple[Array, Array]](), list[tuple[Array, Array]]()
    for parts, sides in _candidates(evidence, things.owners, strong):
        (clear if mean(evidence.strengths, parts) > strong else faint).append((parts, sides))
    shown = clear[: count - min(count // 3, len(faint))]
    shown += faint[: min(count - len(shown), max(count // 3, len(shown)))]
    return [describe(*one) for one in shown]
