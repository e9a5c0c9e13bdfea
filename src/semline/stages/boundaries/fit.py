"""Fit the exemplars and the WordNet priors on the named regions' training images."""

from semline.boundaries.fitting import fit_model
from semline.boundaries.wordnet import WordNet
from semline.stages.boundaries.data import splits_of
from semline.stages.boundaries.wordnet import WORDNET
from semline.stages.run import Run, run_stage


def fit(run: Run) -> None:
    config = run.edge_config
    fit_model(
        run.data_folder(config.named_data),
        splits_of(run, config.named_data)["train"],
        WordNet(WORDNET),
        run.edge_network.read_bytes(),
        config.regions,
        config.concepts,
        config.weighting,
    ).save(run.boundary_model)


if __name__ == "__main__":
    run_stage(fit)
