"""Fit the exemplars and the WordNet priors on the named regions' training images."""

from pathlib import Path

from semline.base.errors import exit_on_error
from semline.boundaries.fitting import fit_model
from semline.boundaries.wordnet import WordNet
from semline.stages.boundaries.paths import EDGE_NETWORK, MODEL, WORDNET, config_of, splits_of


def fit() -> None:
    config = config_of()
    fit_model(
        Path("data", config.named_data),
        splits_of(config, config.named_data)["train"],
        WordNet(WORDNET),
        EDGE_NETWORK.read_bytes(),
        config.regions,
        config.concepts,
        config.weighting,
    ).save(MODEL)


if __name__ == "__main__":
    with exit_on_error():
        fit()
