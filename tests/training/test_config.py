import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from conftest import ROOT

from semline import SemlineError
from semline.network.weights import build_network
from semline.training.config.composing import compose_config
from semline.training.config.saving import load_config, read_yaml, save_config
from semline.training.configure import configure, variant_config

CHOICES = [f"{path.parent.name}={path.stem}" for path in sorted(ROOT.glob("conf/*/*.yaml"))]
PARAMS = read_yaml(ROOT / "params.yaml")


@pytest.mark.parametrize("choice", CHOICES)
def test_every_config_composes_and_survives_saving(choice, tmp_path):
    model = {"edges": "edgenet", "grid": "gridnet"}.get(choice.partition("=")[2])
    config = compose_config([choice, f"model={model}"] if model else [choice])
    save_config(tmp_path / "config.yaml", config)
    assert load_config(tmp_path / "config.yaml").model_dump() == config.model_dump()


@pytest.mark.parametrize("recipe", ["experiment=slnet", "experiment=default", "model=edgenet"])
@pytest.mark.parametrize("choices", ["[short,ddp_cpu]", "[ddp_cpu,short]"])
def test_a_short_trainer_shortens_any_recipe_on_any_hardware(recipe, choices):
    config = compose_config([recipe, f"trainer={choices}"])
    assert (config.trainer.max_epochs, config.hardware.devices) == (1, 2)


def test_lightnings_arguments_need_no_plus_and_its_devices_are_no_part_of_the_recipe():
    config = compose_config(["trainer.devices=[0,2]", "trainer.max_time=00:01:00:00"])
    assert config.hardware.devices == [0, 2]
    assert config.recipe() == compose_config(["+trainer.max_time=00:01:00:00"]).recipe()
    assert config.recipe()["trainer"]["max_time"] == "00:01:00:00"


@pytest.mark.parametrize(
    ("backbone", "channels"),
    [("vgg16", [512, 512]), ("mobilenetv3", [40, 112]), ("resnet10t.c3_in1k", [128, 256])],
)
def test_backbones_give_the_maps_of_stride_8_and_16(backbone, channels):
    config = compose_config([f"backbone={backbone}", "head.width=8"])
    assert build_network(config.network, load_pretrained=False).backbone.channels == channels


@pytest.mark.parametrize(
    "overrides",
    [
        "optim.lr=abc",
        "optim.lrr=1",
        "optim.lr=-1",
        "optim=sdg",
        "tuned.lr=0.1",
        "pooling=mpl",
        "backbone=resnet19",
        "backbone=resnet18.nope",
        "regression=maybe",
        "augment.flip=2",
        "trainer.max_epochs=0",
        "trainer.precision=64",
        "hydra.run.dir=here",
        "trainer=short trainer=ddp_cpu",
        "trainer.max_epoch=1",
        "model=gridnet split.validation=0",
        # These would be accepted and ignored.
        "experiment=finetune pooling=rect",
        "experiment=finetune +regression=false",
        "model=gridnet +sampling.pool_size=8",
        "model=edgenet +decoding.threshold=0.2",
        "model=edgenet split.test=0.2",
        "+teacher=default",
        "split.folds=3",
        "model=edgenet split.fold=0",
        "+head.angles=20",
        "+augment.turn=0.5",
        "scheduler.step_size=1",
        "model=dht +head.symmetry=true",
        "model=gridnet loss.teacher_share=1",
    ],
)
def test_a_mistake_names_its_key(overrides):
    key = overrides.split()[-1].lstrip("+").split("=")[0]
    with pytest.raises(
        SemlineError, match=key.removesuffix(".pool_size").removesuffix(".threshold")
    ):
        compose_config(overrides.split())


def test_an_argument_that_lightning_lacks_is_refused():
    with pytest.raises(SemlineError, match="no argument max_epoch"):
        compose_config(["+trainer.max_epoch=1"])


def test_the_command_is_a_hydra_application(capsys):
    from semline.cli.main import main

    with pytest.raises(SystemExit):
        main(["train", "--help"])
    assert "pooling: mlp, rect, slp" in capsys.readouterr().out
    Path("mine/experiment").mkdir(parents=True)
    Path("mine/experiment/odd.yaml").write_text("# @package _global_\nseed: 7")
    options = ["--cfg", "job", "--resolve", "--config-dir", "mine", "--data", "a folder"]
    main(["train", "pooling=slp", *options, "experiment=odd"])
    shown = yaml.safe_load(capsys.readouterr().out)
    assert (shown["seed"], shown["pooling"]["scales"], shown["data"]["name"]) == (7, 1, "own")
    assert not Path("runs").exists()


def test_a_project_composes_its_own_conf_when_semline_has_none_packaged(monkeypatch):
    shutil.copytree(ROOT / "conf", "conf")
    monkeypatch.setitem(sys.modules, "semline.conf", None)  # as under src/stage.py
    assert compose_config(["data=sel"]).data.urls


@pytest.mark.parametrize("name", ["accurate", "teacher", "default"])
def test_semline_train_has_the_whole_recipe_of_a_shipped_model(name):
    variant = variant_config(read_yaml(ROOT / "pipelines/models/params.yaml"), name)
    alone = compose_config([f"experiment={name}"])
    assert alone.model_dump(exclude=alone.LABELS) == variant.model_dump(exclude=alone.LABELS)
    assert bool(alone.ensemble) == (name != "default")


def test_a_variants_keys_win_over_the_shared_ones():
    params = PARAMS | {"pooling": "slp", "optim": {"lr": 0.1}}
    config = variant_config(params, "slnet_rect")
    assert (config.network.pooling.kind, config.pooling.scales, config.optim.lr) == ("box", 2, 0.1)
    assert config.name == "slnet_rect optim.lr=0.1"


def test_dvc_keeps_a_choice_beside_the_settings_of_its_group(tmp_path):
    plugin = tmp_path / "pipelines/hydra_plugins/choices.py"
    plugin.parent.mkdir(parents=True)
    plugin.write_text((ROOT / plugin.relative_to(tmp_path)).read_text())
    Path("params.yaml").write_text((ROOT / "params.yaml").read_text())
    overrides = [
        "backbone=resnet10t.c3_in1k",
        "+backbone.pretrained=false",
        "+pooling.points=16",
        "pooling=rect",
        "trainer=[short,ddp_cpu]",
        "+trainer.max_epochs=2",
    ]
    script = f"""from dvc.utils.hydra import compose_and_dump
for out, overrides in (("same.yaml", []), ("set.yaml", {overrides})):
    compose_and_dump(out, {str(plugin.parent)!r}, None, "params", "pipelines", overrides)"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert read_yaml(Path("same.yaml")) == PARAMS
    repeated = [sys.executable, "-c", script, "-S", "trainer=short", "-S", "trainer=ddp_cpu"]
    assert b"-S trainer=[a,b]" in subprocess.run(repeated, capture_output=True).stderr
    config = variant_config(read_yaml(Path("set.yaml")), "slnet")
    assert (config.backbone.name, config.backbone.pretrained) == ("resnet10t.c3_in1k", False)
    assert (config.network.pooling.kind, config.pooling.points) == ("box", 16)
    assert (config.trainer.max_epochs, config.trainer.limit_train_batches) == (2, 20)
    assert config.hardware.devices == 2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"variants": {"slnet": {"pooling": {"points": 4}}}}, r"\+variants.slnet.pooling.choice"),
        ({"trainer.fast_dev_run": True}, "makes no model"),
        ({"init": "mine.onnx"}, "mine.onnx; put it, or a link to it, in conf/"),
        ({"pooling._target_": "mine.Pooling"}, "mine.py; put it"),
        ({"init": "runs/other/model.onnx"}, "would not notice"),
        ({"needs": "mine.py"}, "needs: this model has no such setting"),
    ],
)
def test_what_dvc_would_get_wrong_stops_with_the_spelling_that_works(changes, message):
    Path("mine.py").touch()
    Path("params.yaml").write_text(yaml.safe_dump(PARAMS | changes))
    with pytest.raises(SemlineError, match=message):
        configure(Path("params.yaml"), "slnet")


def test_a_change_of_a_file_in_conf_reaches_only_the_variants_that_read_it():
    variants = {"plain": {}, "tuned": {"init": "conf/start.onnx"}}
    Path("params.yaml").write_text(yaml.safe_dump(PARAMS | {"variants": variants}))
    Path("conf").mkdir()
    Path("conf/start.onnx").symlink_to("../start.onnx")

    def inputs(content):
        Path("start.onnx").write_text(content)
        for name in variants:
            configure(Path("params.yaml"), name)
        return [read_yaml(Path("results", name, "config.yaml"))["inputs"] for name in variants]

    before, after = inputs("one model"), inputs("another")
    assert before[0] == after[0] == {} and before[1]["init"] != after[1]["init"]


def test_new_settings_never_stand_beside_old_scores():
    def scores_survive(**changes):
        Path("params.yaml").write_text(yaml.safe_dump(PARAMS | changes))
        Path("results/slnet").mkdir(parents=True, exist_ok=True)
        Path("results/slnet.json").touch()
        configure(Path("params.yaml"), "slnet")
        return Path("results/slnet.json").exists()

    scores_survive()
    assert scores_survive(hardware={"devices": 2}) and not scores_survive(seed=1)
