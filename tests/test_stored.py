"""Files that earlier releases wrote. They are never regenerated."""

from conftest import ROOT
from streets import street

import semline
from semline.model_files.header import ModelHeader
from semline.network.spec import NetworkSpec
from semline.network.weights import build_network

STORED = ROOT / "tests/stored"


def test_a_line_models_header_of_format_1():
    header = ModelHeader.from_metadata({"semline": (STORED / "header-1.json").read_text()}, STORED)
    spec = NetworkSpec.from_dict(header.network)
    assert spec.to_dict() == header.network and header.decoding.threshold == 0.425
    assert build_network(spec, load_pretrained=False).fc1.weight.shape == (512, 25600)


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
