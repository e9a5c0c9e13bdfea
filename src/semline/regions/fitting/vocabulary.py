"""Embed the vocabulary's phrases, and correct those for stuff on SIFT Flow's regions."""

from functools import partial
from pathlib import Path

import numpy as np
from tqdm import tqdm

from semline.boundaries.model import BoundaryModel
from semline.core.arrays import Array
from semline.datasets.berkeley import read_segments
from semline.datasets.segmentations import named_regions
from semline.photos.reading import read_picture
from semline.regions.embedding import EMBEDDER_FILE, Embedder
from semline.regions.fitting.building import build_vocabulary, read_phrases
from semline.regions.fitting.correcting import CorrectionSettings, appearance_spread, correct
from semline.regions.fitting.paths import BSDS500, SIFTFLOW, WORK, read_params, splits_of
from semline.regions.fitting.siglip import embed_texts
from semline.regions.namer import View
from semline.regions.vocabulary import VOCABULARY_FILE, Descriptions, NamingSettings
from semline.segmentation.edges import EdgeFinder
from semline.wordnet.database import WordNet
from semline.wordnet.fetching import WORDNET
from semline.wordnet.senses import concepts_of

_PHRASES = Path("pipelines/regions/vocabulary.csv")


def _examples() -> tuple[list[Descriptions], list[str], list[Descriptions]]:
    """SIFT Flow's regions, their labels, and the segments of BSDS500."""
    params, model = read_params(), BoundaryModel.load()
    every, smallest = params["examples"]["every"], params["examples"]["smallest"]
    find_edges = EdgeFinder(model.edge_network, "default")
    embed = Embedder(WORK / EMBEDDER_FILE, params["naming"]["patches"])

    def look(image: Path) -> View:
        return View.of(read_picture(image, model.regions.side).pixels, find_edges, embed)

    def large(regions: Array) -> Array:
        return np.flatnonzero(np.bincount(regions.ravel()) > smallest * regions.size)

    named, labels, unnamed = [], list[str](), []
    for item in tqdm(splits_of(SIFTFLOW)["train"][:: every["siftflow"]], disable=None):
        truth = named_regions(item)
        regions = np.where(truth.ignored, len(truth.names), truth.regions)
        chosen = np.setdiff1d(large(regions), len(truth.names))
        named.append(look(item.image).describe(regions)[chosen])
        labels += [truth.names[region] for region in chosen]
    for item in tqdm(splits_of(BSDS500)["train"][:: every["bsds500"]], disable=None):
        view = look(item.image)
        unnamed += [
            view.describe(segments)[large(segments)] for segments in read_segments(item.labels)[:3]
        ]
    return named, labels, unnamed


def build() -> None:
    params, wordnet, listed = read_params(), WordNet(WORDNET), read_phrases(_PHRASES)
    named, labels, unnamed = _examples()
    vocabulary = build_vocabulary(
        listed,
        wordnet,
        partial(embed_texts, params["tower"]),
        params["offsets"],
        NamingSettings(**params["naming"]),
        appearance_spread(named + unnamed),
    )
    phrases = [phrase for phrase in listed if phrase.kind != "ancestor"]
    lines = [wordnet.ancestry([phrase.sense]).keys() for phrase in phrases]
    allowed = {
        label: [
            not line.isdisjoint([sense, *params["examples"]["also"].get(label, [])])
            for line in lines
        ]
        for label, sense in concepts_of(labels, SIFTFLOW, wordnet).items()
    }
    correct(
        vocabulary,
        np.array([phrase.kind == "stuff" for phrase in phrases]),
        named,
        np.array([allowed[label] for label in labels]),
        unnamed,
        CorrectionSettings(**params["corrections"]),
    ).save(WORK / VOCABULARY_FILE)
