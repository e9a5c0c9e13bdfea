"""Embed the vocabulary's phrases, and correct those for stuff on SIFT Flow's regions."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from semline.core.arrays import Array
from semline.datasets.segmentations import Segmented, named_regions, read_segments
from semline.photos.reading import read_picture
from semline.regions.embedding import Embedder
from semline.regions.fitting.building import build_vocabulary, read_phrases
from semline.regions.fitting.correcting import CorrectionSettings, appearance_spread, correct
from semline.regions.fitting.siglip import embed_texts
from semline.regions.namer import FeatureMaps
from semline.regions.vocabulary import Descriptions, NamingSettings
from semline.segmentation.edges import EdgeFinder
from semline.segmentation.training.splits import splits_of
from semline.training.config.saving import read_yaml
from semline.training.run import Run
from semline.wordnet.database import WordNet
from semline.wordnet.lineage import lineage
from semline.wordnet.senses import concepts_of

_LABELLERS = 3  # of each BSDS500 image


def _examples(
    run: Run, embed: Embedder, settings: dict[str, Any]
) -> tuple[list[Descriptions], list[str], list[Descriptions]]:
    """SIFT Flow's regions, their labels, and the segments of BSDS500."""
    find_edges = EdgeFinder(run.edge_network.read_bytes())

    def images(name: str) -> list[Segmented]:
        return splits_of(run, name)["train"][:: settings["every"][name]]

    def encode(item: Segmented) -> FeatureMaps:
        pixels = read_picture(item.image, run.edge_config.regions.side).pixels
        return FeatureMaps.of(pixels, find_edges, embed)

    def large(regions: Array) -> Array:
        return np.flatnonzero(np.bincount(regions.ravel()) > settings["smallest"] * regions.size)

    named, labels, unnamed = [], list[str](), []
    for item in tqdm(images("siftflow"), disable=None):
        truth = named_regions(item)
        unlabelled = len(truth.names)
        regions = np.where(truth.ignored, unlabelled, truth.regions)
        chosen = np.setdiff1d(large(regions), unlabelled)
        named.append(encode(item).describe(regions)[chosen])
        labels += [truth.names[region] for region in chosen]
    for item in tqdm(images("bsds500"), disable=None):
        maps, drawn = encode(item), read_segments(item)[:_LABELLERS]
        unnamed += [maps.describe(segments)[large(segments)] for segments in drawn]
    return named, labels, unnamed


def build(
    run: Run, params_file: Path, phrases_file: Path, wordnet: Path, embedder: Path, out: Path
) -> None:
    """`run` has trained the edge network, and its validation images stay unseen here too."""
    params, listed, lexicon = read_yaml(params_file), read_phrases(phrases_file), WordNet(wordnet)
    naming = NamingSettings(**params["naming"])
    named, labels, unnamed = _examples(run, Embedder(embedder, naming.patches), params["examples"])
    embed, spread = partial(embed_texts, params["tower"]), appearance_spread(named + unnamed)
    vocabulary = build_vocabulary(listed, lexicon, embed, params["offsets"], naming, spread)

    # A phrase is right for a label if it lies under the label's sense, or one that also counts.
    lineages = [lineage(sense, vocabulary.parents).keys() for sense in vocabulary.senses]
    is_right = {}
    for label, sense in concepts_of(labels, run.data_folder("siftflow"), lexicon).items():
        senses = [sense, *params["examples"]["also"].get(label, [])]
        is_right[label] = [not above.isdisjoint(senses) for above in lineages]
    allowed = np.array([is_right[label] for label in labels])
    is_stuff = np.array([phrase.kind == "stuff" for phrase in listed if phrase.kind != "ancestor"])
    settings = CorrectionSettings(**params["corrections"])
    correct(vocabulary, is_stuff, named, allowed, unnamed, settings).save(out)
