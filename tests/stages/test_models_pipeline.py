"""The shipped detectors' real dvc.yaml, with tiny untrained networks on generated scenes."""

import shutil
from pathlib import Path

import pytest
import yaml
from conftest import ROOT
from projects import copy_project, sh, stages_run
from streets import write_berkeley, write_siftflow

import semline
from semline.core.files import read_json
from semline.datasets.synthetic import write_scenes
from semline.network.weights import build_network, load_network, save_network
from semline.training.config.saving import read_yaml
from semline.training.configure import variant_config

PIPELINE = "pipelines/models/dvc.yaml"
TINY = {
    "backbone": {"choice": "resnet10t", "pretrained": False, "layers": [0, 1], "frozen": []},
    "head": {"image_size": 56, "width": 8, "angles": 8, "offsets": 8},
    "trainer": {"max_epochs": 1, "limit_train_batches": 2},
}


@pytest.mark.slow
def test_make_models_and_release_ship_what_the_pipeline_built(tmp_path, store):
    copy_project(tmp_path, PIPELINE)
    shutil.copy(ROOT / "Makefile", tmp_path)
    params = read_yaml(ROOT / "pipelines/models/params.yaml") | TINY
    Path("pipelines/models/params.yaml").write_text(yaml.safe_dump(params))
    write_scenes(Path("data/sel"), 20)
    write_berkeley(Path("data/bsds500"), 2, 1)
    write_siftflow(Path("data/siftflow"), 4)

    config, shipped = variant_config(params, "frozen"), Path("src/semline/models")
    save_network(Path("start.safetensors"), build_network(config.network, False), config.validation)
    semline.export("start.safetensors", shipped / "default.onnx")
    shutil.copy(shipped / "default.onnx", shipped / "accurate.onnx")
    Path(PIPELINE).write_text(Path(PIPELINE).read_text().replace("390f391", "HEAD"))
    sh(f"git init -q && git add -A && git commit -qm start && dvc repro {PIPELINE}", tmp_path)
    assert stages_run(sh(f"dvc repro {PIPELINE}", tmp_path)) == []

    assert len(load_network(Path("runs/accurate/model.safetensors"))[0].members) == 4
    assert set(read_json(Path("results/models/card.json"))) == {"default", "accurate"}
    untouched = (shipped / "gravity.json").read_bytes()
    sh("make release", tmp_path)
    for name in ("default", "accurate"):
        assert (shipped / f"{name}.onnx").read_bytes() == Path(
            f"runs/{name}/model.onnx"
        ).read_bytes()
    assert read_json(shipped / "colour_words.json") == read_json(
        Path("runs/default/colour_words.json")
    )
    assert (shipped / "gravity.json").read_bytes() == untouched
