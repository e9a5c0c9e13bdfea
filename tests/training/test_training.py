"""Real trainings of a tiny network."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import ROOT, TINY, tracked_runs
from PIL import Image
from safetensors.numpy import load_file
from streets import write_berkeley
from torch.utils.data import DataLoader

import semline
from semline import SemlineError
from semline.core.files import read_json
from semline.datasets.records import Record, read_records, write_records
from semline.datasets.segmentations import read_segmented
from semline.geometry.lines import as_lines, points_along
from semline.network.weights import load_network
from semline.segmentation.training.samples import EdgeSamples
from semline.stages import single_run
from semline.training.config.composing import compose_config
from semline.training.lines.samples import GridSamples, SLNetSamples
from semline.training.lines.views import Augmenter

pytestmark = pytest.mark.usefixtures("store")
BRIEF = [*TINY, "trainer.limit_train_batches=2"]


def test_a_sweep_learns_and_its_runs_are_told_apart_under_one_parent(cli, scenes, store):
    settings = ["trainer.max_epochs=12", "trainer.check_val_every_n_epoch=12"]
    status, rows, _ = cli(
        "train", "-m", *TINY, *settings, "--data", scenes, "regression=true,false"
    )
    assert status == 0
    runs = tracked_runs(store)
    (parent,) = [run for run in runs.values() if not run.data.params]
    for row, regression in zip(rows, ("True", "False"), strict=True):
        folder = Path(row["run"])
        assert row["auc_f"] > read_json(folder / "details.json")["centre_line"]["auc_f"] + 15
        assert folder.name == f"regression={regression}"
        info, data = runs[folder.name].info, runs[folder.name].data
        assert data.tags["mlflow.parentRunId"] == parent.info.run_id
        assert data.params["regression"] == regression
        assert f"regression={regression}" in data.tags["overrides"]
        assert data.metrics["test_auc_f"] == row["auc_f"]
        history = read_json(folder / "training.json")["history"]
        assert len(store.get_metric_history(info.run_id, "step_loss")) == history[-1]["step"] + 1
        seconds = sum(epoch["seconds"] for epoch in history)
        assert (info.end_time - info.start_time) / 1000 == pytest.approx(seconds, abs=0.01)
        assert "gallery.jpg" in [file.path for file in store.list_artifacts(info.run_id)]
    history = read_json(Path(rows[0]["run"], "training.json"))["history"]
    assert history[-1]["train_regression"] < 0.9 * history[0]["train_regression"]
    assert cli("detect", scenes / "0000.jpg", "--model", rows[0]["run"])[1][0]["lines"]
    compared = cli("compare", rows[0]["run"], rows[1]["run"], "--data", scenes)[1][0]
    assert [compared["auc_f"][side] for side in "ab"] == [row["auc_f"] for row in rows]


def test_hydras_run_folder_is_used_and_never_replaced(cli, scenes):
    arguments = "train", *BRIEF, "trainer.max_epochs=1", "--data", scenes, "hydra.run.dir=here"
    assert cli(*arguments)[1][0]["run"] == "here" and not Path("runs").exists()
    status, _, said = cli(*arguments)
    assert status == 1 and "here: holds another run" in said and "Traceback" not in said


def test_callbacks_loggers_and_checkpoints_work_as_in_lightning(scenes):
    # No epoch can improve by 100, so the second is the last.
    stopping = "callbacks=early_stopping +callbacks.early_stopping.min_delta=100"
    choices = f"{stopping} callbacks.early_stopping.patience=1 logger=csv".split()
    choices += ["callbacks.best_checkpoint.monitor=epoch", "callbacks.best_checkpoint.mode=min"]
    run = Path(semline.train([*BRIEF, *choices], data=scenes, name="first")["run"])
    training = read_json(run / "training.json")
    assert (len(training["history"]), training["epoch"]) == (2, 1)
    assert "step_loss" in (run / "csv/version_0/metrics.csv").read_text()
    final, best, last = (
        load_network(run / name)[0].fc2.weight
        for name in (
            "model.safetensors",
            "checkpoints/final/best.ckpt",
            "checkpoints/final/last.ckpt",
        )
    )
    assert torch.equal(final, best) and not torch.equal(final, last)
    checkpoint = run / "checkpoints/final/last.ckpt"
    assert semline.Detector(checkpoint).detect(scenes / "0000.jpg").primary

    more = [
        f"ckpt_path={checkpoint}",
        "trainer.max_epochs=3",
        "optim.lr=0.04",
        "trainer.limit_train_batches=6",
    ]
    semline.train([*BRIEF, *more], data=scenes, name="second")
    history = read_json(Path("runs/second/training.json"))["history"]
    assert history[:2] == training["history"] and history[2]["step"] == 4 + 6 - 1
    assert history[2]["lr"] == pytest.approx(0.04 / 4)  # two thirds along the cosine
    with pytest.raises(SemlineError, match="ckpt_path: is of another network"):
        semline.train([*BRIEF, *more, "head.width=8"], data=scenes)


def test_a_fast_dev_run_in_mixed_precision_leaves_no_model_and_no_tracked_run(scenes, store):
    settings = [
        "trainer.fast_dev_run=true",
        "trainer.precision=16-mixed",
        "trainer.gradient_clip_val=1",
    ]
    with pytest.warns(UserWarning, match="bf16-mixed"):  # which stands in on a CPU
        row = semline.train([*TINY, *settings, "trainer.accelerator=cpu"], data=scenes)
    assert row["fast_dev_run"] and not list(Path(row["run"]).glob("*.safetensors"))
    assert store.get_experiment_by_name("semline") is None


def test_a_run_that_cannot_keep_maps_says_so(scenes, caplog):
    semline.train([*TINY, "trainer.fast_dev_run=true", "hardware.keep_maps=true"], data=scenes)
    assert "hardware.keep_maps: this run has no maps to keep" in caplog.text
    assert not Path("runs/.features").exists()


def test_an_interrupted_prediction_trains_nothing_again(scenes, monkeypatch):
    def interrupt(_run):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(single_run, "predict", interrupt)
        semline.train([*BRIEF, "trainer.max_epochs=1"], data=scenes, name="mine")
    trained = read_json(Path("runs/mine/training.json"))
    assert (
        semline.train([*BRIEF, "trainer.max_epochs=1"], data=scenes, name="mine")["run"]
        == "runs/mine"
    )
    assert read_json(Path("runs/mine/training.json")) == trained


def test_the_documented_plugins_train_and_their_model_runs_without_them(cli, scenes, monkeypatch):
    shutil.copytree(ROOT / "docs/plugins", ".", dirs_exist_ok=True)
    monkeypatch.setattr(sys, "path", list(sys.path))
    choices = ["pooling=attention", "backbone=small", "trainer=short", "head.image_size=64"]
    status, _, said = cli(
        "train", "--config-dir", "conf", *choices, "--data", scenes, "--name", "x"
    )
    assert status == 0, said
    weights = load_file("runs/x/model.safetensors")
    assert (
        weights["fc1.weight"].shape == (512, 4 * (16 + 32)) and "poolings.1.attend.bias" in weights
    )
    expected = semline.Detector("runs/x/model.safetensors", precision="fp32").detect(
        scenes / "0000.jpg"
    )

    del sys.modules["my_parts"]
    semline.export("runs/x", "x.onnx", int8=True)
    found = semline.Detector("runs/x").detect(scenes / "0000.jpg")
    assert found.primary.ends == pytest.approx(expected.primary.ends, abs=0.1)
    assert semline.Detector("x.onnx").detect(scenes / "0000.jpg").primary
    with pytest.raises(SemlineError, match="import my_parts first"):
        semline.Detector("runs/x/model.safetensors")
    assert "my_parts" not in sys.modules


@pytest.fixture
def relabelled(scenes):
    def relabel(lines):
        shutil.copytree(scenes, "set")
        records = read_records(scenes / "labels.jsonl")[:32]
        write_records(
            Path("set/labels.jsonl"), [replace(r, lines=lines(r), primary=None) for r in records]
        )
        return "set"

    return relabel


def test_the_shipped_model_learns_new_labels_without_a_download(relabelled):
    data = relabelled(lambda r: as_lines([r.width / 3, 0, r.width / 3, r.height]))
    still = ["augment.flip=0", "augment.crop=0", "augment.turn=0", "augment.strong_turn=0"]
    overrides = ["experiment=finetune", "head.image_size=84", "decoding.threshold=null", *still]
    untrained, trained = (
        semline.train([*overrides, *own], data=data, name="mine")
        for own in (
            ["trainer.max_epochs=1", "trainer.limit_train_batches=1"],
            ["trainer.max_epochs=6", "optim.lr=0.01"],
        )
    )
    assert (untrained["run"], trained["run"]) == ("runs/mine", "runs/mine-2")
    assert untrained["auc_f"] < 45 and trained["auc_f"] > 75
    assert trained["before"]["auc_f"] < 45 and trained["images"] == 5
    validation = read_json(Path("runs/mine-2/validation.json"))
    assert len(validation["scores"]) == 10
    assert semline.Detector("runs/mine-2").decoding.threshold == validation["threshold"]


@pytest.mark.slow
def test_a_teacher_stands_in_for_labels_that_mark_nothing(scenes, relabelled):
    data = relabelled(lambda _: as_lines([]))
    overrides = [
        "experiment=finetune",
        "head.image_size=84",
        "optim.lr=0.004",
        "trainer.max_epochs=3",
    ]

    def best_score(*more):
        run = semline.train([*overrides, *more], data=data)["run"]
        return semline.Detector(run, threshold=0).detect(scenes / "0000.jpg").primary.score

    assert best_score("teacher=default", "loss.teacher_share=1") > 0.3 > 3 * best_score()


def test_a_recipe_stops_at_once_without_the_models_that_it_names():
    for experiment, key in (("pruned", "init"), ("teacher", "ensemble")):
        with pytest.raises(SemlineError, match=f"{key}: there is no runs/released.*make models"):
            semline.train(f"experiment={experiment}")


@pytest.mark.parametrize("model", ["slnet", "gridnet", "edgenet"])
def test_our_data_sets_work_in_a_plain_loader_and_differ_between_epochs(model, scenes):
    config = compose_config([f"model={model}"])
    if model == "edgenet":
        write_berkeley(Path("bsds"), 2, 1)
        samples = EdgeSamples(config, read_segmented(Path("bsds"))["train"])
    else:
        kind = SLNetSamples if model == "slnet" else GridSamples
        samples = kind(config, scenes, read_records(scenes / "labels.jsonl"))
    torch.manual_seed(0)
    key = {"slnet": "lines", "gridnet": "image", "edgenet": 0}[model]
    first, second = (next(iter(DataLoader(samples, 2)))[key] for _ in range(2))
    assert len(first) == 2 and not torch.equal(first, second)


def test_lines_follow_their_pixels_through_crops_turns_and_flips(tmp_path):
    y, x = np.indices((200, 300)) + 0.5
    Image.fromarray((128 + 6 * (y - 80 - x / 6)).clip(0, 255).astype(np.uint8)).save("ramp.png")
    record = Record("ramp.png", 300, 200, as_lines([0, 80, 300, 130]))
    turns = ["augment.strong_turn=0.4", "augment.sideways=0.5", "augment.symmetric.share=0"]
    config = compose_config(["model=gridnet", "augment.colour=0", "augment.blank=0", *turns])
    for seed in range(20):
        view = Augmenter(config, 200)(tmp_path, record, np.random.default_rng(seed))
        columns, rows = points_along(view.lines[0] * 200, 50).astype(int).T
        assert view.pixels[rows, columns].mean() == pytest.approx(128, abs=3)


def test_slnet_hlw_trains_on_horizons_even_outside_the_frame(scenes):
    shutil.copytree(scenes, "hlw/images")
    records = read_records(scenes / "labels.jsonl")[:12]
    centred = [(r.lines[0] - [r.width / 2, r.height / 2] * 2) * [1, -1, 1, -1] for r in records]
    centred[0] += [0, 500, 0, 500]
    rows = [",".join([r.image, *map(str, line)]) for r, line in zip(records, centred, strict=True)]
    Path("hlw/metadata.csv").write_text("\n".join(rows))
    Path("hlw/split").mkdir()
    for split, part in (("train", records[:6]), ("val", records[6:9]), ("test", records[9:])):
        Path(f"hlw/split/{split}.txt").write_text("\n".join(r.image for r in part))
    small = [
        "backbone=resnet18",
        "backbone.pretrained=false",
        "head.image_size=64",
        "head.width=16",
    ]
    run = semline.train(["experiment=slnet_hlw", "trainer=short", *small], data="hlw")["run"]
    assert [len(r.lines) for r in read_records(Path(run, "predictions.jsonl"))] == [1] * 3
    assert semline.evaluate_horizon(Path(run, "predictions.jsonl"), "hlw")["images"] == 3
