"""Fit a boundary model on a user's own named regions."""

import os
from pathlib import Path

from semline.boundaries.fitting import fit_model
from semline.boundaries.model import SUFFIX, BoundaryModel
from semline.core.errors import SemlineError
from semline.core.files import StrPath
from semline.datasets.layouts import ALL, choose_split
from semline.datasets.segmentations import read_segmented
from semline.wordnet.database import WordNet
from semline.wordnet.files import find_wordnet


def fit_boundaries(data: StrPath, out: StrPath, *, wordnet: StrPath | None = None) -> BoundaryModel:
    """Learn concepts and priors from LabelMe polygons, and save them with the shipped edge network.

    wordnet: the folder of WordNet 3.0's database. By default the system's, or else a download.
    """
    root, target = Path(data), Path(out)
    if target.suffix != SUFFIX:
        raise SemlineError(f"{out}: the name of a boundary model ends in {SUFFIX}")
    if os.path.lexists(target):
        raise SemlineError(f"{out}: exists already; choose another name, or remove it")
    splits, shipped = read_segmented(root), BoundaryModel.load()
    items = choose_split(root, splits, ALL if ALL in splits else "train")
    lexicon = WordNet(find_wordnet() if wordnet is None else Path(wordnet))
    model = fit_model(
        root,
        items,
        lexicon,
        shipped.edge_network,
        shipped.regions,
        shipped.concepts,
        shipped.weighting,
    )
    model.save(target)
    return model
