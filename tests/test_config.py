from dataclasses import fields

import pytest
import yaml
from conftest import ROOT

from semline import SemlineError
from semline.network.weights import build_network
from semline.stages.configure import variant_overrides
from semline.training.config import (
    compose_config,
    expand_sweep,
    fingerprint,
    load_typed,
    save_config,
)
from semline.training.schema import Config

CHOICES = [f"{path.parent.name}={path.stem}" for path in sorted(ROOT.glob("conf/*/*.yaml"))]


@pytest.mark.parametrize("choice", [choice for choice in CHOICES if choice != "backbone=timm"])
def test_every_config_composes_and_survives_saving(choice, tmp_path):
    config = compose_config([choice])
    save_config(tmp_path / "config.yaml", config)
    assert load_typed(type(config), tmp_path / "config.yaml") == config


@pytest.mark.parametrize("experiment", ["slnet", "default"])
def test_a_short_trainer_shortens_any_experiment(experiment):
    assert compose_config([f"experiment={experiment}", "trainer=short"]).trainer.max_epochs == 1


@pytest.mark.parametrize(
    ("backbone", "channels"),
    [
        ("vgg16", [512, 512]),
        ("resnet50", [512, 1024]),
        ("mobilenetv3", [40, 112]),
        ("resnet10t", [128, 256]),
    ],
)
def test_backbones_give_the_maps_of_stride_8_and_16(backbone, channels):
    config = compose_config([f"backbone={backbone}", "head.width=8"])
    assert build_network(config.network, load_pretrained=False).backbone.channels == channels


@pytest.mark.parametrize(
    "override",
    [
        "optim.lr=abc",
        "optim.lrr=1",
        "+optim.lrr=1",
        "optim.lr=-1",
        "optim.kind=sdg",
        "pooling=mpl",
        "backbone=resnet19",
        "backbone=resnet18.nope",
        "regression=maybe",
        "augment.flip=2",
        "trainer.max_epochs=0",
    ],
)
def test_a_mistake_names_its_key(override):
    with pytest.raises(SemlineError, match=override.lstrip("+").split("=")[0]):
        compose_config([override])


def test_a_sweep_is_every_combination():
    sweep = expand_sweep(["backbone=a,b", "pooling=mlp,rect", "backbone.layers=[1,2]"])
    assert len(sweep) == 4 and ["backbone=b", "pooling=rect", "backbone.layers=[1,2]"] in sweep


def test_a_variants_keys_win_over_the_shared_ones():
    params = {
        "pooling": "slp",
        "backbone": None,
        "optim": {"lr": 0.1},
        "variants": {"a": {"pooling": "rect"}},
    }
    assert variant_overrides(params, "a") == ["pooling=rect", "optim.lr=0.1"]


def test_hardware_alone_leaves_a_trainings_identity_unchanged():
    def identity(*overrides, data="a"):
        return fingerprint(compose_config(list(overrides)), data)

    assert identity() == identity("trainer=ddp_cpu")
    assert len({identity(), identity("seed=1"), identity(data="b")}) == 3


def test_the_papers_pipeline_depends_on_no_other():
    paper = yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"]
    shared_folders = {"data", "results", "runs"}
    assert not any(shared_folders & set(stage.get("do", stage)["deps"]) for stage in paper.values())


def test_no_section_can_go_stale_in_the_pipeline():
    stages = yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"]
    listed = {
        key.split(".")[0]
        for stage in ("prepare", "train")
        for keys in stages[stage]["do"]["params"][0].values()
        for key in keys
    }
    assert listed == {field.name for field in fields(Config)} - {"hardware"}
