"""Fit exemplars, priors and their calibration on images whose regions have names."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from scipy import sparse
from tqdm import tqdm

from semline.boundaries.counts import Counts
from semline.boundaries.exemplars import Exemplars
from semline.boundaries.model import BoundaryModel
from semline.boundaries.priors import Priors
from semline.boundaries.settings import ConceptSettings, Weighting
from semline.boundaries.weights import Calibration
from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.core.files import StrPath
from semline.core.parallel import default_threads, ordered_map
from semline.datasets.layouts import ALL, choose_split
from semline.datasets.segmentations import (
    NamedRegions,
    Segmented,
    named_regions,
    read_segmented,
    region_names,
)
from semline.photos.reading import read_picture
from semline.segmentation.adjacency import Adjacency
from semline.segmentation.edges import EdgeFinder
from semline.segmentation.features import colour_and_texture, learnt_features
from semline.segmentation.partition import RegionSettings, edge_regions, mean_shift_regions
from semline.wordnet.database import WordNet
from semline.wordnet.files import find_wordnet
from semline.wordnet.hierarchy import Hierarchy
from semline.wordnet.senses import concepts_of

_PURE = 0.6  # the share of a region that one concept must cover for it to be an example
_EXAMPLES_AN_IMAGE = 60
_MOST_CONCEPTS = 2000  # the priors are tables of pairs
_Examples = tuple[Array, Array]  # features and concepts


@dataclass(frozen=True)
class _LabelledImage:
    truth: NamedRegions
    concepts: Array  # of the true regions
    mean_shift: Adjacency
    features: Array  # of every mean-shift region
    classic: _Examples
    learnt: _Examples


def _examples(features: Array, regions: Array, truth: NamedRegions, concepts: Array) -> _Examples:
    """The regions that mostly show one concept. Large ones come first, as they matter most."""
    cover = sparse.csr_array(
        (~truth.ignored.ravel() * 1.0, (regions.ravel(), concepts[truth.regions.ravel()]))
    ).toarray()
    sizes = np.bincount(regions.ravel())
    pure = np.flatnonzero(cover.max(1) >= _PURE * sizes)
    kept = pure[np.argsort(-sizes[pure], kind="stable")[:_EXAMPLES_AN_IMAGE]]
    return features[kept], cover[kept].argmax(1)


def _exemplars(root: Path, examples: list[_Examples], settings: ConceptSettings) -> Exemplars:
    features, concepts = map(np.concatenate, zip(*examples, strict=True))
    if len(np.unique(concepts)) < 2:
        raise SemlineError(
            f"{root}: too little is outlined; label large regions of two concepts or more"
        )
    return Exemplars.fit(features, concepts, settings)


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
    hierarchy = _hierarchy(root, Counter(chain.from_iterable(names.values())), wordnet)
    number = {name: hierarchy.observed.index(concept) for name, concept in hierarchy.names.items()}
    find_edges = EdgeFinder(edge_network)

    def measure(item: Segmented) -> _LabelledImage:
        pixels = read_picture(item.image, regions.side).pixels
        truth = named_regions(item, (pixels.shape[1], pixels.shape[0]))
        true_concepts = np.array([number[name] for name in truth.names])
        mean_shift = mean_shift_regions(pixels, regions)
        features = colour_and_texture(pixels, mean_shift.regions)
        classic = _examples(features, mean_shift.regions, truth, true_concepts)
        edges, feature_map = find_edges(pixels)
        basins = edge_regions(edges, regions).regions
        deep_features = learnt_features(pixels, basins, feature_map)
        learnt = _examples(deep_features, basins, truth, true_concepts)
        return _LabelledImage(truth, true_concepts, mean_shift, features, classic, learnt)

    counts = Counts.empty(len(labelled), len(hierarchy.observed))
    classic_examples, learnt_examples, partitions = [], [], []
    images = ordered_map(measure, labelled, default_threads())
    for index, image in enumerate(tqdm(images, "Fitting", len(labelled), disable=None)):
        counts.add(index, image.truth, image.concepts, image.mean_shift)
        classic_examples.append(image.classic)
        learnt_examples.append(image.learnt)
        partitions.append((image.features, image.mean_shift.pairs))

    classic = _exemplars(root, classic_examples, concepts)
    learnt = _exemplars(root, learnt_examples, concepts)
    priors = Priors(hierarchy, counts)
    sides = np.concatenate(
        [classic.match(features, concepts.top_k).concepts[pairs] for features, pairs in partitions]
    )
    calibration = Calibration.fit(sides, hierarchy.distances, priors.product)
    settings = regions, concepts, weighting
    return BoundaryModel(
        *settings, edge_network, classic, learnt, priors, calibration, wordnet.notice
    )


def fit_boundaries(data: StrPath, out: StrPath, *, wordnet: StrPath | None = None) -> BoundaryModel:
    """Learn concepts and priors from LabelMe polygons, and save them with the shipped edge network.

    wordnet: the folder of WordNet 3.0's database. By default the system's, or else a download.
    """
    root, target = Path(data), Path(out)
    if target.suffix != ".npz":
        raise SemlineError(f"{out}: the name of a boundary model ends in .npz")
    if os.path.lexists(target):
        raise SemlineError(f"{out}: exists already; choose another name, or remove it")
    splits, shipped = read_segmented(root), BoundaryModel.load()
    items = choose_split(root, splits, ALL if ALL in splits else "train")
    lexicon = WordNet(find_wordnet() if wordnet is None else Path(wordnet))
    settings = shipped.regions, shipped.concepts, shipped.weighting
    model = fit_model(root, items, lexicon, shipped.edge_network, *settings)
    model.save(target)
    return model
