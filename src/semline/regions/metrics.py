"""Judge the names of regions against true classes, through WordNet."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping

import numpy as np
from scipy import ndimage

from semline.core.arrays import Array
from semline.wordnet.lineage import lineage

VERDICTS = ("right", "vague", "wrong")
_SMALLEST = 0.04  # of the image


def verdict(concept: str | None, senses: Collection[str], parents: Mapping[str, list[str]]) -> str:
    """Right for one of a class's senses or a descendant; vague for an ancestor or no name."""
    if concept is None:
        return "vague"
    if not lineage(concept, parents).keys().isdisjoint(senses):
        return "right"
    return "vague" if any(concept in lineage(sense, parents) for sense in senses) else "wrong"


def covering_concepts(
    classes: Array, ids: Array, concepts: Mapping[int, str | None]
) -> Iterator[tuple[int, str | None]]:
    """The class of each large true region, and the concept that covers most of it.

    classes, ids: [H, W]. A true region is a connected part of a class other than 0.
    """
    for number in np.unique(classes[classes > 0]).tolist():
        parts, _ = ndimage.label(classes == number, np.ones((3, 3)))
        areas = np.bincount(parts.ravel())[1:] / parts.size
        for part in np.flatnonzero(areas >= _SMALLEST) + 1:
            cover = Counter[str | None]()
            for region, pixels in zip(
                *np.unique(ids[parts == part], return_counts=True), strict=True
            ):
                cover[concepts.get(int(region))] += pixels
            yield number, cover.most_common(1)[0][0]
