"""Models, losses, optimisers, schedulers and transforms that a user names by `_target_`."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import ROOT, TINY
from PIL import Image

import semline
from semline import SemlineError
from semline.core.files import read_json
from semline.datasets.records import Record
from semline.geometry.lines import as_lines, points_along
from semline.training.checking import check_parts
from semline.training.config.composing import compose_config
from semline.training.config.saving import read_yaml
from semline.training.devices import placement
from semline.training.lines.samples import SLNetSamples
from semline.training.lines.views import Augmenter

RAMP = Record("ramp.png", 300, 200, as_lines([0, 80, 300, 130]))


@pytest.fixture
def ramp():
    """A picture that is 128 on its line, and changes quickly across it."""
    y, x = np.indices((200, 300)) + 0.5
    Image.fromarray((128 + 6 * (y - 80 - x / 6)).clip(0, 255).astype(np.uint8)).save(RAMP.image)
    return Path()


def transforming(model, transform):
    listed = f"augment.recolour=[{{_target_:albumentations.{transform},p:1.0}}]"
    still = ["augment.symmetric.share=0", "augment.turn=0"] if model == "gridnet" else []
    return compose_config([f"model={model}", "augment.colour=1", "augment.blank=0", listed, *still])


@pytest.mark.parametrize("model", ["slnet", "gridnet"])
@pytest.mark.parametrize(
    "transform",
    [
        "VerticalFlip",
        "Transpose",
        "Rotate,limit:30,fill:128",
        "Perspective,scale:0.1,fill:128",
        "RandomCrop,height:170,width:120",
        "CoarseDropout,fill:128",
    ],
)
def test_a_transform_moves_the_lines_with_the_pixels(model, transform, ramp):
    augment = Augmenter(transforming(model, transform), 200)
    for seed in range(4):
        view = augment(ramp, RAMP, np.random.default_rng(seed))
        columns, rows = points_along(view.lines[0] * 199, 50).astype(int).T
        assert view.pixels.shape == (200, 200, 3)
        assert np.abs(view.pixels[rows, columns] - 128.0).mean() < 8


def test_slnets_positives_lie_around_the_moved_line(ramp):
    sample = SLNetSamples(transforming("slnet", "VerticalFlip"), ramp, [RAMP])[0, 0]
    heights = sample["lines"][sample["classes"] > 0.5][:, 1::2]
    assert len(heights) > 5 and heights.mean() == pytest.approx(1 - 105 / 200, abs=0.015)


@pytest.mark.parametrize(
    ("transform", "message"),
    [
        ("GridDistortion,distort_limit:0.9", "would not stay straight"),
        ("RandomGridShuffle", "would not stay straight"),
        ("Rotate,limit:[30,40],border_mode:2", "would not stay straight"),
        ("Normalize", "must give bytes"),
    ],
)
def test_a_transform_that_would_give_wrong_samples_is_refused(transform, message, ramp):
    with pytest.raises(SemlineError, match=message):
        Augmenter(transforming("slnet", transform), 200)(ramp, RAMP, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("+optim.lrr=1", "optim: .*lrr"),
        ("optim._target_=torch.optim.Nope", "optim: there is no"),
        ("scheduler.warm_up=2", "scheduler: warm_up"),
        ("loss=heat", "loss: .* is for another model"),
        ("loss.ranking=-1", "loss.ranking: "),
        ("+loss.rankng=1", "loss.rankng: "),
    ],
)
def test_a_mistake_in_a_part_names_it(override, message):
    with pytest.raises(SemlineError, match=message):
        check_parts(compose_config([override]))


def test_files_of_the_users_take_nothing_from_the_recipe(cli, scenes, store):
    files = {
        "optim/rms": "_target_: torch.optim.RMSprop\nlr: 0.004",
        "scheduler/halve": "_target_: torch.optim.lr_scheduler.ExponentialLR\ngamma: 0.5",
        "transforms/turn": "_target_: albumentations.Rotate\nlimit: 20\np: 1",
    }
    for name, text in files.items():
        Path("mine", name).parent.mkdir(parents=True)
        Path("mine", f"{name}.yaml").write_text(text)
    choices = [name.replace("/", "=") for name in files]
    brief = [*TINY, "trainer.limit_train_batches=2", "trainer.max_epochs=2", "--data", scenes]
    status, rows, said = cli("train", "--config-dir", "mine", *choices, *brief)
    assert status == 0, said
    run = Path(rows[0]["run"])
    assert [row["lr"] for row in read_json(run / "training.json")["history"]] == [0.004, 0.002]
    assert "weight_decay" not in read_yaml(run / "config.yaml")["optim"]


def test_the_documented_model_and_loss_train_score_export_and_compare(
    cli, scenes, store, monkeypatch
):
    shutil.copytree(ROOT / "docs/plugins", ".", dirs_exist_ok=True)
    monkeypatch.setattr(sys, "path", list(sys.path))
    own = ["--config-dir", "conf", "model=votes", "loss=focal", "backbone=small"]
    small = ["head.image_size=64", "optim.lr=0.02", "trainer.max_epochs=8"]
    status, rows, said = cli("train", *own, *small, "--data", scenes, "--name", "x")
    assert status == 0, said
    assert rows[0]["auc_a"] > read_json(Path("runs/x/details.json"))["centre_line"]["auc_a"] + 5
    del sys.modules["my_model"]
    assert cli("export", "runs/x", "--out", "x.onnx")[0] == 0
    assert semline.Detector("x.onnx").detect(scenes / "0000.jpg").primary
    assert cli("compare", "runs/x", "runs/x", "--data", scenes)[1][0]["auc_f"]["difference"] == 0


def test_auto_takes_the_cpu_where_there_is_no_cuda(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    assert placement(compose_config([]).hardware)["accelerator"] == "cpu"
    assert placement(compose_config(["trainer.accelerator=mps"]).hardware)["accelerator"] == "mps"
