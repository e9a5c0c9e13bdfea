"""The real dvc.yaml, on generated scenes in a git repository of its own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from conftest import ROOT
from mlflow import MlflowClient
from nbclient import NotebookClient
from nbformat import read
from streets import write_berkeley, write_siftflow, write_wordnet

PARAMS = {
    "data": "synthetic",
    "experiment": "quickstart",
    "head": {"image_size": 48},
    "trainer": {"max_epochs": 1, "limit_train_batches": 3},
    "pooling": None,
    "variants": {"one": {}},
}


def sh(command, folder):
    names = {
        f"GIT_{role}_{field}": "test"
        for role in ("AUTHOR", "COMMITTER")
        for field in ("NAME", "EMAIL")
    }
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {
        k: v for k, v in os.environ.items() if not k.startswith(("MLFLOW_TRACKING", "DVC_ROOT"))
    }
    done = subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=environment | names | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def stages_run(output):
    return re.findall(r"Running stage '(.*)'", output)


def copy_project(folder, *pipelines):
    for name in ("conf", "src/semline"):
        shutil.copytree(
            ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.onnx", "*.npz")
        )
    for name in (*pipelines, ".gitignore", ".dvcignore", ".dvc/config", ".dvc/.gitignore"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    return folder


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = copy_project(tmp_path_factory.mktemp("project"), "dvc.yaml")
    (folder / "params.yaml").write_text(yaml.safe_dump(PARAMS))
    sh("git init -q && git add -A && git commit -qm start && dvc repro", folder)
    sh("git add -A && git commit -qm results", folder)
    return folder


def test_a_second_repro_does_nothing_and_the_report_says_synthetic(project):
    assert stages_run(sh("dvc repro", project)) == []
    assert "generated scenes" in (project / "reports/index.html").read_text()
    assert "synthetic" in sh("dvc metrics show", project)
    assert "index.html" in sh("dvc plots show", project)


def test_a_clone_rebuilds_its_report_and_mlflow_and_after_a_pull_has_nothing_to_do(
    project, tmp_path
):
    sh(f"dvc remote add --local --force store {tmp_path}/store && dvc push -r store", project)
    sh(f"git clone -q {project} clone", tmp_path)
    clone = tmp_path / "clone"
    sh("python -m semline.stages.report", clone)
    (run,) = MlflowClient(f"sqlite:///{clone}/mlflow.db").search_runs(["1"])
    assert run.info.run_name == "one" and {"val_auc_f", "test_auc_f"} <= set(run.data.metrics)
    assert run.data.tags["mlflow.source.git.commit"] == sh("git rev-parse HEAD~", project).strip()
    sh(f"dvc remote add --local store {tmp_path}/store && dvc pull --force -r store", clone)
    assert stages_run(sh("dvc repro", clone)) == []


def test_only_a_change_that_matters_retrains(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "copy")
    assert "train@one" not in stages_run(sh("dvc exp run train@one -S +hardware.devices=2", copy))
    changed = stages_run(sh("dvc exp run train@one -S hardware.devices=1 -S pooling=slp", copy))
    assert changed == ["configure@one", "train@one"]


def test_the_boundary_pipeline_trains_fits_scores_and_tracks(tmp_path):
    folder = copy_project(tmp_path / "project", "pipelines/boundaries/dvc.yaml")
    write_berkeley(folder / "data/bsds500", 6, 2)
    write_siftflow(folder / "data/siftflow", 8)
    write_wordnet(tmp_path / "wordnet")
    params = {
        "data": "bsds500",
        "named_data": "siftflow",
        "backbone": {"pretrained": False},
        "edges": {"crop": 64, "width": 8, "views": 16},
        "trainer": {"max_epochs": 4},
        "thresholds": 19,
        "variants": {"learnt": {}},
    }
    (folder / "pipelines/boundaries/params.yaml").write_text(yaml.safe_dump(params))
    repro = f"WNSEARCHDIR={tmp_path}/wordnet dvc repro pipelines/boundaries/dvc.yaml"
    sh(f"git init -q && {repro}", folder)
    assert stages_run(sh(repro, folder)) == []
    runs = MlflowClient(f"sqlite:///{folder}/mlflow.db").search_runs(["1"])
    metrics = {run.info.run_name: run.data.metrics for run in runs}
    assert "val_ods" in metrics["edges"] and metrics["learnt"]["bsds500_test_ods"] > 0.5
    assert "learnt" in (folder / "reports/boundaries/index.html").read_text()


@pytest.mark.parametrize("name", [path.name for path in sorted(ROOT.glob("notebooks/*.ipynb"))])
def test_the_notebooks_run_and_show_pictures(name, project):
    (project / "notebooks").mkdir(exist_ok=True)
    notebook = read(ROOT / "notebooks" / name, as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": project / "notebooks"}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any(kind.startswith("image/") for output in outputs for kind in output.get("data", {}))
