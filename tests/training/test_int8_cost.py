"""What `semline export --int8` says that it cost."""

import shutil
from dataclasses import replace
from pathlib import Path

import onnx
import pytest
from conftest import seascape

from semline.core.model_files import SHIPPED
from semline.datasets.records import write_records
from semline.network.export import save_onnx
from semline.network.onnx_weights import load_exported_network
from semline.network.weights import save_network
from semline.training.config.composing import compose_config
from semline.training.config.saving import save_config
from semline.training.run import Run


@pytest.fixture(params=["runs", "results"])
def run(request, detector):
    """Of `semline train` or of a pipeline. Its ONNX file finds nothing, unlike its weights."""
    run = Run(Path("runs/a"), Path(request.param, "a"))
    save_config(run.config_file, compose_config(["experiment=finetune", "data.folder=photos"]))
    Path("photos").mkdir()
    labels = []
    for angle in (-4, 6):
        seascape(angle).save(path := Path(f"photos/{angle}.png"))
        labels.append(replace(detector.detect(path).to_record(), image=path.name, scores=None))
    write_records(run.split("val"), labels)
    network, header = load_exported_network(SHIPPED / "default.onnx")
    save_network(run.model, network, header.decoding)
    graph = onnx.load(SHIPPED / "default.onnx")
    blind = replace(header.decoding, threshold=1, primary_threshold=1)
    save_onnx(run.exported, graph, replace(header, decoding=blind), run.model)
    return run


def test_an_export_prints_its_cost_or_why_it_cannot(run, cli):
    def export(name):
        status, _, said = cli("export", "runs/a", "--out", name, "--int8")
        assert status == 0 and Path(name).is_file()
        return said

    said = export("a.onnx")
    assert "on 2 validation images" in said and "EA F95 100.0 to 0.0" in said
    shutil.rmtree("photos")
    assert "not measured: photos: the run's images are not there" in export("b.onnx")
    run.config_file.write_text("[")
    assert "config.yaml: not YAML" in export("c.onnx")
    run.split("val").unlink()
    assert "lies in no run" in export("d.onnx")
