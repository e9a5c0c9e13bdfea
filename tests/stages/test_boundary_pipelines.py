"""The second paper's two dvc.yaml files, on generated streets and with tiny untrained networks."""

import json
import shlex
import shutil
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
import torch
import yaml
from conftest import ROOT, tracked_runs
from dvc.repo import Repo
from mlflow import MlflowClient
from projects import copy_project, sh, stages_run
from streets import COLOURS, street, write_berkeley, write_siftflow, write_wordnet
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast, SiglipConfig, SiglipModel

import semline
from semline.boundaries.model import BoundaryModel
from semline.core.files import read_json
from semline.reports.page import report
from semline.stages.__main__ import run_stage

PIPELINES = ("pipelines/boundaries/dvc.yaml", "pipelines/regions/dvc.yaml")
REPRO = " && ".join(f"dvc repro {pipeline}" for pipeline in PIPELINES)
EDGES = {
    "backbone.pretrained": False,
    "edges.crop": 64,
    "edges.width": 8,
    "edges.views": 16,
    "trainer.max_epochs": 4,
    "split.validation": 0.3,
    "thresholds": 19,
}


def write_siglip(folder):
    words = {word: number for number, word in enumerate(["<pad>", "<unk>", *COLOURS])}
    tokenizer = Tokenizer(models.WordLevel(words, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>").save_pretrained(folder)
    sizes = {
        "hidden_size": 16,
        "intermediate_size": 16,
        "num_attention_heads": 2,
        "num_hidden_layers": 1,
    }
    text = sizes | {"vocab_size": len(words), "bos_token_id": None, "eos_token_id": None}
    torch.manual_seed(0)
    config = SiglipConfig(text_config=text, vision_config=sizes | {"image_size": 64})
    SiglipModel(config).save_pretrained(folder)


def write_project(folder, edges):
    """The real pipelines with small settings, their data in `sets`, and no shipped model."""
    copy_project(folder, *PIPELINES)
    shutil.rmtree(folder / "src/semline/models")
    write_berkeley(folder / "sets/bsds500", 6, 2, disagree=True)
    write_siftflow(folder / "sets/siftflow", 8)
    write_wordnet(folder / "sets/wordnet")
    write_siglip(folder / "siglip")

    boundaries = yaml.safe_load((ROOT / "pipelines/boundaries/params.yaml").read_text())
    boundaries |= edges | {"variants": {"learnt": {}}}
    (folder / "pipelines/boundaries/params.yaml").write_text(yaml.safe_dump(boundaries))
    regions = yaml.safe_load((ROOT / "pipelines/regions/params.yaml").read_text())
    regions["tower"] = "siglip"
    regions["naming"] |= {"patches": 48, "temperature": 1}  # its words mean nothing
    regions["examples"]["every"] = {"siftflow": 1, "bsds500": 2}
    regions["claim"] |= {"every": 2, "thresholds": 2}
    (folder / "pipelines/regions/params.yaml").write_text(yaml.safe_dump(regions))
    phrases = [f"{word},{word}.n.01,stuff" for word in COLOURS]
    rows = ["name,sense,kind", *phrases, "greenery,plant.n.02,ancestor"]
    (folder / "pipelines/regions/vocabulary.csv").write_text("\n".join(rows))
    sh("git init -q", folder)
    return folder


def test_each_stage_runs_on_what_the_stages_before_it_made(tmp_path, monkeypatch, store):
    write_project(tmp_path, EDGES | {"edges.views": 4, "trainer.max_epochs": 1, "thresholds": 3})
    monkeypatch.setenv("SEMLINE_DATA", "sets")
    with Repo() as repo:
        stages = list(TopologicalSorter(repo.index.graph.adj).static_order())
    for stage in stages:
        for command in stage.cmd if isinstance(stage.cmd, list) else [stage.cmd]:
            _python, _script, *words = shlex.split(command)
            run_stage(*words)
        assert [str(output) for output in stage.outs if not output.exists] == []

    priors = BoundaryModel.load("runs/boundaries/model.npz").priors
    assert len(priors.counts.present) > 4  # SIFT Flow's four, and those that the namer labelled
    assert priors.pair("sky", "greenery")["relation"]["above"] > 0.5
    claim = read_json(Path("results/regions/claim.json"))
    assert claim["ods"]["contrast"] > 0.9 and any(claim["agreement"]["boundaries"].values())


@pytest.fixture(scope="module")
def project(tmp_path_factory, empty_store):
    folder = write_project(tmp_path_factory.mktemp("project"), EDGES)
    shutil.copy(empty_store, folder)
    sh(f"export SEMLINE_DATA=sets && {REPRO}", folder)
    return folder


def tracked(project):
    store = MlflowClient(f"sqlite:///{project}/mlflow.db")
    runs = tracked_runs(store, "semline boundaries")
    return {name.split()[0]: run.data for name, run in runs.items()}


@pytest.mark.slow
def test_one_repro_builds_everything_with_no_shipped_model_and_reports_it(project, monkeypatch):
    assert stages_run(sh(REPRO, project)) == []
    runs = tracked(project)
    ods = runs["learnt"].metrics["bsds500_test_ods"]
    assert "val_ods" in runs["edges"].metrics and ods > 0.5
    monkeypatch.chdir(project)
    report(Path("reports"))
    assert f"{ods:.3f}" in Path("reports/index.html").read_text()


@pytest.mark.slow
def test_the_built_files_work_as_the_shipped_ones(project, tmp_path):
    shutil.copytree(project / "src", "src")
    Path("src/semline/models").mkdir()
    Path("runs").symlink_to(project / "runs")
    sh(f"make --file {ROOT}/Makefile release", tmp_path)
    street(100)[0].save("street.png")

    def row(command):
        return json.loads(sh(f"PYTHONPATH=src python -m semline {command} street.png", tmp_path))

    names = {region["name"] for region in row("regions --out ids")["regions"]} - {None}
    assert len(names) > 1 and names <= {*COLOURS, "greenery"}
    explained = row("boundaries --out maps --explain")
    assert names & {name for boundary in explained["boundaries"] for name in boundary["names"]}
    assert "Names come from a separate" in Path(explained["explanation"]).read_text()


@pytest.mark.slow
def test_semline_train_makes_the_same_edge_network(project, monkeypatch):
    monkeypatch.chdir(project)
    overrides = ["model=edgenet", *(f"{key}={value}" for key, value in EDGES.items())]
    row = semline.train(overrides, name="alone")
    alone, staged = (Path(run, "edges.onnx") for run in (row["run"], "runs/boundaries"))
    assert alone.read_bytes() == staged.read_bytes()
    assert row["bsds500"]["test"]["ods"] > 0.5 and "model" in tracked(project)["alone"].tags
