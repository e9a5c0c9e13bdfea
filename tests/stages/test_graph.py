"""What the dvc.yaml files say, against what the code imports and reads."""

import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from dvc.repo import Repo

from semline.stages.__main__ import LINE_STAGES
from semline.training.config.composing import compose_config
from semline.training.config.saving import read_yaml
from semline.training.provenance import imported_files

PIPELINES = [ROOT / "dvc.yaml", *sorted(ROOT.glob("pipelines/*/dvc.yaml"))]
SOURCE = ROOT / "src/semline"
TABLE_1 = ["slnet", "slnet_no_reg", "slnet_slp", "slnet_rect"]


def stages(pipeline):
    return {name: own.get("do", own) for name, own in read_yaml(pipeline)["stages"].items()}


@pytest.mark.parametrize("pipeline", PIPELINES, ids=lambda path: path.parent.name)
def test_a_stage_depends_on_the_packages_that_it_imports_and_no_other_source(pipeline):
    for name, stage in stages(pipeline).items():
        command = stage["cmd"] if isinstance(stage["cmd"], str) else stage["cmd"][0]
        program, script, target, *_ = command.split()
        assert (program, script) == ("python", "src/stage.py"), name
        module = LINE_STAGES.get(target, target).partition(":")[0]
        files = imported_files(f"semline.{module}")
        imported = {SOURCE / file.relative_to(SOURCE).parts[0] for file in files}
        listed = {ROOT / dep for dep in stage["deps"] if dep.startswith("src/")}
        if name.startswith("configure"):  # it notes the digest of a shipped `init` or `teacher`
            listed.discard(SOURCE / "models")
        assert listed in ({SOURCE}, imported - {SOURCE / "__init__.py"}), name


def test_the_second_paper_is_one_chain_from_edges_to_scores():
    with Repo(ROOT) as repo:
        graph = repo.index.graph  # DVC refuses a cycle
    links = {(stage.name.split("@")[0], read.name) for stage, read in graph.edges}
    chain = ["train", "vocabulary", "label", "fit", "claim"]
    assert set(zip(chain[1:], chain, strict=False)) <= links


def test_the_list_of_imported_files_is_what_python_imports():
    script = "import sys, semline.training.lines.train; print(*sys.modules)"
    names = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    stems = [ROOT.joinpath("src", *name.split(".")) for name in names if name[:7] == "semline"]
    files = {stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py") for stem in stems}
    assert ROOT / "src/semline/geometry/overlap.py" in files
    assert files <= imported_files("semline.training.lines.train")


def test_the_papers_pipeline_depends_on_no_other_and_plots_its_four_rows():
    for stage in stages(PIPELINES[0]).values():
        assert not {"data", "results", "runs"} & set(stage["deps"])
    for plot in read_yaml(PIPELINES[0])["plots"]:
        files = next(iter(plot.values()))["y"]
        assert [Path(file).parent.name for file in files] == TABLE_1


@pytest.mark.parametrize(
    ("pipeline", "model"),
    [(".", "slnet"), ("pipelines/models", "gridnet"), ("pipelines/boundaries", "edgenet")],
)
def test_no_setting_can_go_stale_and_none_retrains_in_vain(pipeline, model):
    def listed(*names):
        own = stages(ROOT / pipeline / "dvc.yaml")
        params = [own[name]["params"][0] for name in names or own if "params" in own.get(name, {})]
        return {key.split(".")[0] for files in params for keys in files.values() for key in keys}

    config = compose_config([f"model={model}"])
    assert listed("prepare", "train") | {"data"} == {*config.recipe(), "inputs"}
    assert listed() >= config.SCORING - {"named_data"}  # which names a dependency
