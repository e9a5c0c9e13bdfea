"""Choose the boundaries that are worth explaining, and give the reasons for their strengths."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from semline.boundaries.evidence import STRONG, Evidence
from semline.boundaries.naming import NamedGroups
from semline.boundaries.reasons import Term, terms_of
from semline.boundaries.weights import expected
from semline.core.arrays import Array
from semline.photos.reading import Picture
from semline.regions.vocabulary import Name
from semline.segmentation.outlines import innermost_point, svg_path
from semline.wordnet.lineage import path_between

_SHORTEST = 0.03  # of the diagonal; a shorter boundary is too small to point at
_SMALLEST = 0.003  # of the photo; a smaller region is too small to see
_Candidate = tuple[Array, Array]  # the method's boundaries that make it up, and its sides


@dataclass(frozen=True)
class Explained:
    line: Array  # [steps] flat indices of the boundary's pixels
    sides: Array  # [2, regions] whether each of the method's regions is on that side
    names: list[Name]
    path: list[str]  # through WordNet from one name to the other; empty if either is unknown
    ancestor: str | None  # at which the path turns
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

    def shapes(self, regions: Array) -> dict[str, Any]:
        """What a page draws. regions: [H, W] the method's."""
        line = np.zeros(regions.shape, bool)
        line.flat[self.line] = True
        sides = [side[regions] for side in self.sides]
        return {
            "line": svg_path(line),
            "length": len(self.line),
            "sides": [svg_path(side) for side in sides],
            "labels": [innermost_point(side) for side in sides],
        }


def _candidates(evidence: Evidence, owners: Array, strong: float) -> Iterator[_Candidate]:
    """All that lies between two groups, and each weak boundary within one; longest first."""
    adjacency, shape = evidence.adjacency, evidence.adjacency.regions.shape
    areas = np.bincount(adjacency.regions.ravel()) / np.prod(shape)
    lower, higher = np.sort(owners[adjacency.pairs], axis=1).T
    is_within = lower == higher
    # A boundary within a group stands alone, under a key that no pair of groups has.
    keys = np.where(is_within, -1 - np.arange(len(lower)), lower * len(owners) + higher)
    _, candidate_of = np.unique(keys, return_inverse=True)
    lengths = np.bincount(candidate_of, adjacency.lengths)
    for candidate in np.argsort(-lengths, kind="stable"):
        if lengths[candidate] < _SHORTEST * np.hypot(*shape):
            return
        parts = np.flatnonzero(candidate_of == candidate)
        first = parts[0]
        if is_within[first]:
            sides = np.equal.outer(adjacency.pairs[first], np.arange(len(owners)))
        else:
            sides = np.equal.outer([lower[first], higher[first]], owners)
        is_inner_outline = is_within[first] and evidence.strengths[first] > strong
        if (sides @ areas).min() >= _SMALLEST and not is_inner_outline:
            yield parts, sides


def _selection(strong: list[_Candidate], weak: list[_Candidate], count: int) -> list[_Candidate]:
    """A third of the places are kept for weak ones. They get more, up to as many as are strong."""
    reserved = count // 3
    strong = strong[: count - min(reserved, len(weak))]
    places_left = count - len(strong)
    most_weak = max(reserved, len(strong))
    return strong + weak[: min(places_left, most_weak)]


def explain(
    evidence: Evidence, groups: NamedGroups, distances: Array, method: str, count: int
) -> list[Explained]:
    """The longest strong boundaries, then the longest weak ones. Numbers are means along each."""
    adjacency, threshold = evidence.adjacency, STRONG[method]
    apart = expected(distances, evidence.matches, adjacency.pairs)

    def mean(values: Array, parts: Array) -> float:
        return round(float(np.average(values[parts], weights=adjacency.lengths[parts])), 2)

    def describe(parts: Array, sides: Array) -> Explained:
        first, second = (groups.names[groups.owners[side.argmax()]] for side in sides)
        path, ancestor = list[str](), None
        if first.concept and second.concept:
            path, ancestor = path_between(first.concept, second.concept, groups.parents)
        stages = {cause: mean(strengths, parts) for cause, strengths in evidence.stages.items()}
        strength = mean(evidence.strengths, parts)
        return Explained(
            line=adjacency.steps[np.isin(adjacency.boundary_of, parts), 0],
            sides=sides,
            names=[first, second],
            path=path,
            ancestor=ancestor,
            strength=strength,
            is_strong=strength > threshold,
            terms=terms_of(stages, threshold),
            visual=mean(evidence.visual, parts),
            distance=mean(apart, parts),
        )

    strong, weak = list[_Candidate](), list[_Candidate]()
    for parts, sides in _candidates(evidence, groups.owners, threshold):
        (strong if mean(evidence.strengths, parts) > threshold else weak).append((parts, sides))
    return [describe(*candidate) for candidate in _selection(strong, weak, count)]
