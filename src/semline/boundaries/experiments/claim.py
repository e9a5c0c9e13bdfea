"""Test the paper's claim, that WordNet distance tells how strong a boundary is."""

from pathlib import Path

from tqdm import tqdm

from semline.boundaries.experiments.agreement import distances_and_shares, summarise_agreement
from semline.boundaries.experiments.equations import match_concepts, score_equations
from semline.boundaries.model import BoundaryModel
from semline.core.files import write_json
from semline.regions.fitting.labels import with_senses
from semline.regions.namer import Namer
from semline.segmentation.training.splits import splits_of
from semline.training.config.saving import read_yaml
from semline.training.run import Run


def score_claim(
    run: Run, params_file: Path, embedder: Path, vocabulary: Path, senses: Path, out: Path
) -> None:
    """With the model that `run` has fitted, on its splits of BSDS500."""
    params, splits = read_yaml(params_file)["claim"], splits_of(run, "bsds500")
    model = BoundaryModel.load(run.boundary_model)
    namer = Namer(model.edge_network, embedder, vocabulary)
    validation, test = (
        [match_concepts(item, model, namer) for item in tqdm(items, disable=None)]
        for items in (splits["val"], splits["test"][:: params["every"]])
    )
    boundaries = [
        distances_and_shares(item, model.priors.hierarchy, params["shortest"])
        for item in with_senses(splits["train"], senses)
    ]
    ods = score_equations(validation, test, model.priors, params["thresholds"])
    write_json(out, {"agreement": summarise_agreement(boundaries), "ods": ods})
