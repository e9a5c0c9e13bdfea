"""The real dvc.yaml, on generated scenes in a git repository of its own."""

import json
import shutil
from pathlib import Path

import pytest
import yaml
from conftest import ROOT, tracked_runs
from mlflow import MlflowClient
from nbclient import NotebookClient
from nbformat import read
from projects import copy_project, sh, stages_run

from semline.core.files import read_json

PARAMS = {
    "data": "synthetic",
    "experiment": "quickstart",
    "head": {"image_size": 48},
    "trainer": {"max_epochs": 1, "limit_train_batches": 3},
    "variants": {"slnet": {}},
}


@pytest.fixture(scope="module")
def project(tmp_path_factory, empty_store):
    folder = copy_project(tmp_path_factory.mktemp("project"), "dvc.yaml")
    shutil.copy(empty_store, folder)
    (folder / "params.yaml").write_text(yaml.safe_dump(PARAMS))
    sh("git init -q && git add -A && git commit -qm start && dvc repro", folder)
    sh("git add -A && git commit -qm results", folder)
    return folder


def store_of(folder):
    return MlflowClient(f"sqlite:///{folder}/mlflow.db")


def test_a_second_repro_does_nothing_and_the_report_says_synthetic(project):
    assert stages_run(sh("dvc repro", project)) == []
    page = (project / "reports/index.html").read_text()
    assert "generated scenes" in page and page.count("<figure>") == 8
    assert "synthetic" in sh("dvc metrics show", project)


def test_the_committed_scores_fit_a_terminal_and_their_curves_share_a_plot():
    assert max(map(len, map(str.rstrip, sh("dvc metrics show", ROOT).splitlines()))) <= 80
    plots = json.loads(sh(f"dvc plots show --json --out {Path.cwd()}/plots", ROOT))["data"]
    values = plots["recall"][0]["content"]["data"]["values"]
    assert len({row["filename"] for row in values}) == 4


def test_a_clone_rebuilds_its_report_and_mlflow_and_gains_pictures_with_the_data(
    project, tmp_path, empty_store
):
    sh(f"dvc remote add --local --force store {tmp_path}/store && dvc push -r store", project)
    sh(f"git clone -q {project} clone", tmp_path)
    clone = tmp_path / "clone"
    sh("python src/stage.py report", clone)
    assert "make pictures" in (clone / "reports/index.html").read_text()
    assert not (clone / "mlflow.db").exists()

    def published():
        assert "/#/experiments/1/runs" in sh("python src/stage.py publish", clone)
        (run,) = tracked_runs(store_of(clone)).values()
        return run, [file.path for file in store_of(clone).list_artifacts(run.info.run_id)]

    shutil.copy(empty_store, clone)
    detect = f"semline detect {project}/data/synthetic/0000.jpg --model slnet"
    assert "but not its weights" in sh(f"! {detect} 2>&1", clone)
    run, files = published()
    assert {"val_auc_f", "test_auc_f"} <= set(run.data.metrics) and "gallery.jpg" not in files
    assert run.data.tags["mlflow.source.git.commit"] == sh("git rev-parse HEAD~", project).strip()
    sh(f"dvc remote add --local store {tmp_path}/store && dvc pull --force -r store", clone)
    assert stages_run(sh("dvc repro", clone)) == [] and json.loads(sh(detect, clone))["lines"]
    run, files = published()
    assert "gallery.jpg" in files and "model" in run.data.tags


def test_a_threshold_retrains_nothing_but_is_a_run_of_its_own(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "copy")
    changes = "-S +hardware.devices=2 -S +decoding.threshold=0.01"
    run = stages_run(sh(f"dvc exp run evaluate@slnet -n low {changes}", copy))
    assert run == [f"{stage}@slnet" for stage in ("configure", "package", "predict", "evaluate")]
    runs = {
        own.data.params["decoding.threshold"]: own.data
        for own in tracked_runs(store_of(copy)).values()
    }
    assert (
        runs["0.01"].tags["dvc_experiment"] == "low"
        and "low" in runs["0.01"].tags["mlflow.runName"]
    )
    assert runs["0.01"].metrics["test_auc_r"] > runs["0.5"].metrics["test_auc_r"]


def test_reports_the_command_line_and_levelling_retrain_nothing(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "copy")
    for name in ("reports/page.py", "cli/main.py", "levelling/plan.py", "horizon/fusion.py"):
        with (copy / "src/semline" / name).open("a") as source:
            source.write("# edited\n")
    assert list(json.loads(sh("dvc status --json", copy))) == ["report"]


def test_a_stage_runs_the_source_that_dvc_has_hashed(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "copy")
    source = copy / "src/semline/geometry/overlap.py"
    source.write_text(source.read_text().replace(".clip(0, 1)\n", ".clip(0, 1) ** 2\n"))
    assert stages_run(sh("dvc repro --single-item evaluate@slnet", copy)) == ["evaluate@slnet"]
    before, after = (read_json(own / "results/slnet.json")["auc_a"] for own in (project, copy))
    assert after < before


@pytest.mark.parametrize("name", [path.name for path in sorted(ROOT.glob("notebooks/*.ipynb"))])
def test_the_notebooks_run_and_show_pictures(name, project):
    (project / "notebooks").mkdir(exist_ok=True)
    notebook = read(ROOT / "notebooks" / name, as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": project / "notebooks"}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any(kind.startswith("image/") for output in outputs for kind in output.get("data", {}))
