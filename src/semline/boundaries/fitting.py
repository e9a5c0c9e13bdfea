"""Fit exemplars, priors and their calibration on images whose regions have names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from tqdm import tqdm

from semline.boundaries.counts import Counts
from semline.boundaries.exemplars import Exemplars
from semline.boundaries.model import BoundaryModel
from semline.boundaries.priors import Priors
from semline.boundaries.settings import ConceptSettings, RegionSettings, Weighting
from semline.boundaries.weights import Calibration
from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.core.parallel import default_threads, ordered_map
from semline.datasets.segmentations import NamedRegions, Segmented, named_regions, region_names
from semline.photos.reading import read_picture
from semline.segmentation.adjacency import Adjacency
from semline.segmentation.edges import EdgeFinder
from semline.segmentation.features import colour_and_texture, learnt_features
from semline.segmentation.partition import edge_regions, mean_shift_regions
from semline.wordnet.database import WordNet
from semline.wordnet.hierarchy import Hierarchy
from semline.wordnet.senses import concepts_of

_PURE = 0.6  # the share of a region that one concept must cover for it to be an example
_EXAMPLES_AN_IMAGE = 60
_MOST_CONCEPTS = 2000  # the priors are tables of pairs


@dataclass(frozen=True)
class _LabelledImage:
    truth: NamedRegions
    concepts: Array  # of the true regions
    mean_shift: Adjacency
    classic: Array  # features of every mean-shift region
    examples: list[tuple[Array, Array]]  # features and concepts: the classic ones, then the learnt


def _examples(
    features: Array, regions: Array, truth: NamedRegions, concepts: Array
) -> tuple[Array, Array]:
    """The regions that mostly show one concept. Large ones come first, as they matter most."""
    cover = sparse.csr_array(
        (~truth.ignored.ravel() * 1.0, (regions.ravel(), concepts[truth.regions.ravel()]))
    ).toarray()
    sizes = np.bincount(regions.ravel())
    pure = np.flatnonzero(cover.max(1) >= _PURE * sizes)
    kept = pure[np.argsort(-sizes[pure], kind="stable")[:_EXAMPLES_AN_IMAGE]]
    return features[kept], cover[kept].argmax(1)


def _hierarchy(root: Path, names: Counter[str], wordnet: WordNet) -> Hierarchy:
    senses = concepts_of(names, root, wordnet)
    regions = Counter(senses[name] for name in names.elements())
    if not 2 <= len(regions) <= _MOST_CONCEPTS:
        raise SemlineError(
            f"{root}: fitting needs 2 to {_MOST_CONCEPTS} concepts, not {len(regions)}"
        )
    observed = sorted(regions)
    return Hierarchy(wordnet.ancestry(observed), observed, [regions[c] for c in observed], senses)


def fit_model(
    root: Path,
    items: Sequence[Segmented],
    wordnet: WordNet,
    edge_network: bytes,
    regions: RegionSettings,
    concepts: ConceptSettings,
    weighting: Weighting,
) -> BoundaryModel:
    """`items` are images of the data set in `root`. Those with no region are passed over."""
    names = {item: region_names(item) for item in items}
    labelled = [item for item in items if names[item]]
    hierarchy = _hierarchy(
        root, Counter(name for in_image in names.values() for name in in_image), wordnet
    )
    number = {name: hierarchy.observed.index(concept) for name, concept in hierarchy.names.items()}
    find_edges = EdgeFinder(edge_network, "the edge network")

    def look(item: Segmented) -> _LabelledImage:
        pixels = read_picture(item.image, regions.side).pixels
        truth = named_regions(item, (pixels.shape[1], pixels.shape[0]))
        true_concepts = np.array([number[name] for name in truth.names])
        mean_shift, (edges, feature_map) = mean_shift_regions(pixels, regions), find_edges(pixels)
        merged = edge_regions(edges, regions).regions
        classic = colour_and_texture(pixels, mean_shift.regions)
        examples = [
            _examples(classic, mean_shift.regions, truth, true_concepts),
            _examples(learnt_features(pixels, merged, feature_map), merged, truth, true_concepts),
        ]
        return _LabelledImage(truth, true_concepts, mean_shift, classic, examples)

    counts, examples, partitions = Counts.empty(len(labelled), len(hierarchy.observed)), [], []
    looks = ordered_map(look, labelled, default_threads())
    for index, image in enumerate(tqdm(looks, "Fitting", len(labelled), disable=None)):
        counts.add(index, image.truth, image.concepts, image.mean_shift)
        examples.append(image.examples)
        partitions.append((image.classic, image.mean_shift.pairs))

    def exemplars(kind: int) -> Exemplars:
        features, classes = map(
            np.concatenate, zip(*(of_image[kind] for of_image in examples), strict=True)
        )
        if len(np.unique(classes)) < 2:
            raise SemlineError(
                f"{root}: too little is outlined; label large regions of two concepts or more"
            )
        return Exemplars.fit(features, classes, concepts)

    classic, priors = exemplars(0), Priors(hierarchy, counts)
    sides = np.concatenate(
        [classic.match(features, concepts.top_k).concepts[pairs] for features, pairs in partitions]
    )
    calibration = Calibration.fit(sides, hierarchy.distances, priors.product)
    return BoundaryModel(
        regions,
        concepts,
        weighting,
        edge_network,
        classic,
        exemplars(1),
        priors,
        calibration,
        wordnet.notice,
    )
