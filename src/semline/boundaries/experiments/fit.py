"""Fit the exemplars and the WordNet priors on the training images whose regions have names."""

from dataclasses import replace
from pathlib import Path

from semline.boundaries.fitting import fit_model
from semline.boundaries.settings import ConceptSettings, Weighting
from semline.core.model_files import SHIPPED
from semline.regions.fitting.labels import with_senses
from semline.regions.vocabulary import SHIPPED_VOCABULARY, Vocabulary
from semline.segmentation.partition import RegionSettings
from semline.segmentation.training.splits import splits_of
from semline.training.run import Run
from semline.wordnet.database import WordNet
from semline.wordnet.fetching import WORDNET


def fit(
    run: Run,
    wordnet: Path = WORDNET,
    vocabulary: Path = SHIPPED_VOCABULARY,
    senses: Path = SHIPPED / "bsds500_senses.csv",
) -> None:
    """The defaults are for `semline train`, where no earlier stage has made these files."""
    config = run.edge_config
    items = splits_of(run, config.named_data)["train"]
    if config.data.name == "bsds500":
        berkeley = with_senses(splits_of(run, "bsds500")["train"], senses)
        items += [item for item in berkeley if item.segment_names]
    model = fit_model(
        run.data_folder(config.named_data),
        items,
        WordNet(wordnet),
        run.edge_network.read_bytes(),
        RegionSettings(**dict(config.regions)),
        ConceptSettings(**dict(config.concepts)),
        Weighting(**dict(config.weighting)),
    )
    hierarchy = model.priors.hierarchy.with_words(Vocabulary.load(vocabulary).words)
    replace(model, priors=replace(model.priors, hierarchy=hierarchy)).save(run.boundary_model)
