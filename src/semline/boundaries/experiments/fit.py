"""Fit the exemplars and the WordNet priors on the training images whose regions have names."""

import tempfile
from dataclasses import replace
from pathlib import Path

from semline.boundaries.fitting import fit_model
from semline.boundaries.settings import ConceptSettings, RegionSettings, Weighting
from semline.core.model_files import SHIPPED
from semline.datasets.berkeley import SENSES_FILE, read_senses, with_senses
from semline.datasets.segmentations import Segmented
from semline.regions.vocabulary import VOCABULARY_FILE, Vocabulary
from semline.segmentation.training.splits import splits_of
from semline.training.run import Run
from semline.wordnet.database import WordNet
from semline.wordnet.fetching import WORDNET


def _named_segments(run: Run, scratch: Path) -> list[Segmented]:
    """The training images of BSDS500 that `pipelines/regions` has given senses."""
    if run.config.data.name != "bsds500":
        return []
    senses = read_senses(SHIPPED / SENSES_FILE)
    items = [item for item in splits_of(run, "bsds500")["train"] if item.image.stem in senses]
    return [with_senses(item, senses[item.image.stem], scratch) for item in items]


def fit(run: Run) -> None:
    config = run.edge_config
    with tempfile.TemporaryDirectory() as scratch:
        model = fit_model(
            run.data_folder(config.named_data),
            splits_of(run, config.named_data)["train"] + _named_segments(run, Path(scratch)),
            WordNet(WORDNET),
            run.edge_network.read_bytes(),
            RegionSettings(**dict(config.regions)),
            ConceptSettings(**dict(config.concepts)),
            Weighting(**dict(config.weighting)),
        )
    hierarchy = model.priors.hierarchy.with_words(Vocabulary.load(SHIPPED / VOCABULARY_FILE).words)
    replace(model, priors=replace(model.priors, hierarchy=hierarchy)).save(run.boundary_model)
