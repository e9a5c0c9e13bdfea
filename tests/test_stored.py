"""Files that earlier releases wrote. They are never regenerated."""

import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, seascape
from streets import street

import semline
from semline.core.model_header import Decoding, ModelHeader
from semline.network.onnx_weights import load_exported_network
from semline.network.spec import NetworkSpec
from semline.network.weights import build_network

STORED = ROOT / "tests/stored"


def test_a_line_models_header_of_format_1():
    header = ModelHeader.from_metadata({"semline": (STORED / "header-1.json").read_text()}, STORED)
    spec = NetworkSpec.from_dict(header.network)
    assert header.decoding == Decoding(0.425, 0, 0.85, "edges", snap=False, calibration=None)
    assert build_network(spec, load_pretrained=False).fc1.weight.shape == (512, 25600)


@pytest.mark.parametrize("commit", ["9ef2d33", "390f391"])
def test_an_exported_model_of_format_1_detects_and_can_be_trained_again(commit):
    shown = subprocess.run(
        ["git", "show", f"{commit}:src/semline/models/default.onnx"], cwd=ROOT, capture_output=True
    )
    if shown.returncode:
        pytest.skip("this copy has no git history")
    Path("old.onnx").write_bytes(shown.stdout)
    assert semline.Detector("old.onnx").detect(seascape(5)).primary.angle == pytest.approx(5, abs=2)
    assert load_exported_network(Path("old.onnx"))[0].symmetry is None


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
