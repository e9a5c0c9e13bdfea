"""Score Eq. 1 and Eq. 2 with concepts from several sources, with and without WordNet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from semline.boundaries.experiments.agreement import resamples
from semline.boundaries.model import BoundaryModel
from semline.boundaries.priors import Priors
from semline.boundaries.weights import Calibration, equation_1, equation_2
from semline.core.arrays import Array
from semline.datasets.berkeley import typical_segments
from semline.datasets.segmentations import Segmented, outlines
from semline.metrics.boundaries import count_image, scores
from semline.metrics.lines import interval
from semline.photos.colour import to_lab
from semline.photos.reading import read_picture
from semline.regions.namer import Namer
from semline.segmentation.adjacency import Adjacency
from semline.segmentation.features import colour_and_texture
from semline.segmentation.partition import colour_contrast, mean_shift_regions


@dataclass(frozen=True)
class Matched:
    """An image's mean-shift boundaries."""

    adjacency: Adjacency
    drawn: list[Array]  # each labeller's boundaries
    contrast: Array  # [boundaries]
    sides: dict[str, Array]  # by source, [boundaries, 2, K] indices of observed concepts


def match_concepts(item: Segmented, model: BoundaryModel, namer: Namer) -> Matched:
    """By the paper's features, by the namer, and by the true segment that a region lies in most."""
    pixels, top_k = read_picture(item.image, model.regions.side).pixels, model.concepts.top_k
    adjacency, view = mean_shift_regions(pixels, model.regions), namer.look(pixels)
    regions, segments = adjacency.regions, typical_segments(item.labels)
    # Only the observed concepts have distances and priors.
    is_sense = np.equal.outer(namer.vocabulary.senses, model.priors.hierarchy.observed)

    def ranked(partition: Array) -> Array:
        chances = namer.vocabulary.chances(view.describe(partition)) @ is_sense
        return np.argsort(-chances, axis=1)

    overlaps = np.zeros((adjacency.count, segments.max() + 1), int)
    np.add.at(overlaps, (regions, segments), 1)
    concepts = {
        "paper": model.classic.match(colour_and_texture(pixels, regions), top_k).concepts,
        "namer": ranked(regions)[:, :top_k],
        "true_segments": ranked(segments)[overlaps.argmax(1), :1],
    }
    sides = {source: ranking[adjacency.pairs] for source, ranking in concepts.items()}
    return Matched(adjacency, outlines(item)[0], colour_contrast(adjacency, to_lab(pixels)), sides)


def _count(
    images: Sequence[Matched], strengths: Sequence[Array], calibrating: int, thresholds: int
) -> Array:
    """Counts for all but the first `calibrating` images, which place the thresholds.

    Those part the length of the boundaries evenly, as the equations have very unlike ranges.
    """
    seen = np.concatenate(
        [
            weights[image.adjacency.boundary_of]
            for image, weights in zip(images[:calibrating], strengths, strict=False)
        ]
    )
    above_weakest = seen[seen > seen.min()] if np.ptp(seen) else seen
    levels = np.quantile(above_weakest, np.arange(thresholds) / thresholds)
    tables = []
    for image, weights in zip(images[calibrating:], strengths[calibrating:], strict=True):
        ranks = (np.searchsorted(levels, weights, "right") + 0.5) / (thresholds + 1)
        tables.append(count_image(image.adjacency.paint(ranks), image.drawn, thresholds))
    return np.array(tables)


def _compare(wordnet: Array, flat: Array) -> dict[str, Any]:
    gains = [
        scores(wordnet[chosen])["ods"] - scores(flat[chosen])["ods"]
        for chosen in resamples(len(flat))
    ]
    return {
        "wordnet": round(scores(wordnet)["ods"], 3),
        "same_or_different": round(scores(flat)["ods"], 3),
        "interval": interval(gains, 3),
    }


def score_equations(
    validation: Sequence[Matched], test: Sequence[Matched], priors: Priors, thresholds: int
) -> dict[str, Any]:
    """ODS on `test`, and the paired interval of what WordNet adds. `validation` calibrates."""
    images, wordnet = [*validation, *test], priors.hierarchy.distances

    def tables(source: str, distances: Array) -> list[Array]:
        sides = [image.sides[source] for image in images]
        fitted = Calibration.fit(
            np.concatenate(sides[: len(validation)]), distances, priors.product
        )
        first = [equation_1(pairs, distances, fitted) for pairs in sides]
        second = [equation_2(pairs, distances, priors.product, fitted) for pairs in sides]
        return [
            _count(images, strengths, len(validation), thresholds) for strengths in (first, second)
        ]

    contrast = _count(images, [image.contrast for image in images], len(validation), thresholds)
    results: dict[str, Any] = {"images": len(test), "contrast": round(scores(contrast)["ods"], 3)}
    for source in images[0].sides:
        pairs = zip(tables(source, wordnet), tables(source, 1 - np.eye(len(wordnet))), strict=True)
        results[source] = {f"eq{n}": _compare(*pair) for n, pair in enumerate(pairs, 1)}
    return results
