"""Score Eq. 1 and Eq. 2 with concepts from several sources, with and without WordNet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from semline.boundaries.experiments.agreement import resamples
from semline.boundaries.model import BoundaryModel
from semline.boundaries.priors import Priors
from semline.boundaries.weights import Calibration, equation_1, equation_2
from semline.core.arrays import Array
from semline.datasets.segmentations import Segmented, outlines, typical_segments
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
    adjacency, maps = mean_shift_regions(pixels, model.regions), namer.encode(pixels)
    regions, segments = adjacency.regions, typical_segments(item)
    # Only the observed concepts have distances and priors.
    is_sense = np.equal.outer(namer.vocabulary.senses, model.priors.hierarchy.observed)

    def ranked(partition: Array) -> Array:
        probabilities = namer.vocabulary.probabilities(maps.describe(partition)) @ is_sense
        return np.argsort(-probabilities, axis=1)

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
    validation: Sequence[Matched],
    test: Sequence[Matched],
    weigh: Callable[[Matched], Array],
    thresholds: int,
) -> Array:
    """[images, thresholds, 4] counts on `test`, for the strengths that `weigh` gives.

    The equations have very unlike ranges, so the thresholds are quantiles on `validation`.
    """
    seen = np.concatenate([weigh(image)[image.adjacency.boundary_of] for image in validation])
    above_weakest = seen[seen > seen.min()] if np.ptp(seen) else seen
    levels = np.quantile(above_weakest, np.arange(thresholds) / thresholds)
    tables = []
    for image in test:
        ranks = (np.searchsorted(levels, weigh(image), "right") + 0.5) / (thresholds + 1)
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
    wordnet, product = priors.hierarchy.distances, priors.product
    flat = 1 - np.eye(len(wordnet))

    def counts(source: str, equation: str, distances: Array) -> Array:
        seen = np.concatenate([image.sides[source] for image in validation])
        calibration = Calibration.fit(seen, distances, product)

        def weigh(image: Matched) -> Array:
            if equation == "eq1":
                return equation_1(image.sides[source], distances, calibration)
            return equation_2(image.sides[source], distances, product, calibration)

        return _count(validation, test, weigh, thresholds)

    contrast = _count(validation, test, lambda image: image.contrast, thresholds)
    results: dict[str, Any] = {"images": len(test), "contrast": round(scores(contrast)["ods"], 3)}
    for source in test[0].sides:
        results[source] = {
            equation: _compare(counts(source, equation, wordnet), counts(source, equation, flat))
            for equation in ("eq1", "eq2")
        }
    return results
