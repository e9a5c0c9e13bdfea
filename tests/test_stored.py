"""Files that earlier releases wrote. They are never regenerated."""

from conftest import ROOT
from streets import street

import semline
from semline.training.config import compose_config, fingerprint, load_typed
from semline.training.schema import Config

STORED = ROOT / "tests/stored"


def test_a_config_from_0_1_is_the_papers_recipe_and_still_names_its_checkpoints():
    config = load_typed(Config, STORED / "config-0.1.yaml")
    assert config == compose_config(["experiment=slnet_paper"])
    assert fingerprint(config, "data") == "60afbb5dad6a"


def test_a_boundary_model_of_format_1():
    # It was fitted on generated streets, and saved without its edge network to keep it small.
    detector = semline.BoundaryDetector(STORED / "boundaries-1.npz", method="eq2")
    assert detector.priors.pair("hedge", "grass")["relation"]["inside"] == 1
    sides = [
        next(iter(side))
        for row in detector.detect(street(100)[0]).explain()
        for side in row["sides"]
    ]
    assert set(sides) == {"sky.n.01", "grass.n.01", "road.n.01"}
