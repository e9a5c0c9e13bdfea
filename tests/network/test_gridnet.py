"""Pruning, ensembles, the symmetry cue, and what trains them."""

import copy
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from PIL import Image

import semline
from semline import Detector, SemlineError
from semline.core.files import read_json
from semline.datasets.layouts import complete_splits
from semline.datasets.records import Record, read_records
from semline.geometry.lines import as_lines
from semline.network.backbone import Backbone
from semline.network.ensemble import Ensemble
from semline.network.onnx_weights import load_exported_network
from semline.network.pruning import prune
from semline.network.symmetry import Symmetry
from semline.network.weights import build_network, save_network
from semline.training.config.composing import compose_config
from semline.training.lines.feature_cache import cached_stem, cached_trunk
from semline.training.lines.grid_targets import grid_targets
from semline.training.lines.starting_point import starting_network
from semline.training.lines.symmetric import symmetric_scene
from semline.training.lines.views import View
from semline.training.parts import build

SMALL = ["backbone.pretrained=false", "backbone.layers=[0]", "head.image_size=56", "head.width=8"]


def small(*overrides, seed=0):
    torch.manual_seed(seed)
    config = compose_config(["model=gridnet", *SMALL, *overrides])
    return build_network(config.network, load_pretrained=False).eval(), config


def test_pruning_drops_the_units_that_others_repeat_at_no_loss():
    trunk = small()[0].backbone.trunk.requires_grad_(False)
    block = trunk.model.blocks[0]
    block.ls1.gamma.fill_(1), block.ls2.gamma.fill_(1)
    block.mlp.fc1.weight[64:] = block.mlp.fc1.weight[:64].repeat(23, 1)
    heads = block.attn.qkv.weight.view(3, 6, 64, -1)
    heads[:, 1:5] = heads[:, :1]
    images = torch.randn(40, 3, 56, 56)

    def error(sizes):
        pruned = copy.deepcopy(trunk)
        prune(pruned, sizes, images[8:].split(8))
        return (pruned(images[:8])[0] - trunk(images[:8])[0]).abs().mean()

    assert error([(2, 256)]) < error([(1, 32)]) / 20
    with pytest.raises(SemlineError, match="more than the 6"):
        error([(7, 32)])


def test_a_trained_model_can_be_pruned_further_but_not_widened(scenes):
    photos = sorted(scenes.glob("*.jpg"))[:16]
    sizes = "backbone.pruned=[[4,512],[4,512],[3,384],[4,384],[4,256],[4,128]]"
    network = starting_network(compose_config(["experiment=finetune", sizes]), photos).eval()
    save_network(Path("thin.safetensors"), network, Detector().decoding)
    thin, whole = (Detector(model).detect(photos[0]) for model in ("thin.safetensors", "default"))
    assert thin.primary.ends == pytest.approx(whole.primary.ends, abs=0.05 * whole.width)
    with pytest.raises(SemlineError, match="another architecture"):
        starting_network(compose_config(["experiment=finetune", "backbone.pruned=null"]), photos)


def test_an_ensemble_averages_chances_and_trusts_the_member_that_sees_the_line():
    members = [small(f"head.image_size={side}")[0] for side in (56, 28)]
    for member, outputs in zip(members, ([2.0, 0.4, 0, 1], [-9.0, -3, 0, -5]), strict=True):
        member.read.weight.data.zero_(), member.read.bias.data.copy_(torch.tensor(outputs))
    cell = Ensemble(members)(torch.zeros(1, 56, 56, 3, dtype=torch.uint8))[0][0, 0].detach()
    assert cell[0].sigmoid() == pytest.approx(0.44, abs=0.005)
    assert cell[1:].tolist() == pytest.approx([0.4, 0, 1], abs=0.005)


@pytest.mark.slow
def test_folds_of_frozen_heads_are_scored_joined_and_share_their_backbone(scenes, store, landscape):
    recipe = ["experiment=frozen", *SMALL, "trainer.max_epochs=1", "split.folds=2"]
    recipe += ["split.validation=0", "decoding.threshold=0.2"]
    first = semline.train([*recipe, "split.fold=0"], data=scenes, name="a")
    joining = ["split.fold=1", "ensemble=[runs/a]", "export=fp32"]
    semline.train([*recipe, *joining], data=scenes, name="b")
    assert first["val_auc_f"] is None and not read_json(Path("runs/b/validation.json"))["scores"]

    scored = [{r.image for r in read_records(Path(f"runs/{n}/predictions.jsonl"))} for n in "ab"]
    training = {r.image for r in complete_splits(scenes, 0, 0.15, 0)["train"]}
    assert scored[0] | scored[1] == training and not scored[0] & scored[1]
    assert scored[0] == {r.image for r in read_records(Path("runs/b/splits/train.jsonl"))}
    assert any(Path("runs/.features").rglob("*.safetensors"))

    graph = onnx.load("runs/b/model.onnx").graph
    assert sum(tuple(tensor.dims) == (384, 1536) for tensor in graph.initializer) == 1
    assert len(load_exported_network(Path("runs/b/model.onnx"))[0].members) == 2
    pixels = np.array(landscape.resize((56, 56)))
    exported, ours = (
        Detector(f"runs/b/model.{kind}", precision="fp32").model.propose(pixels)
        for kind in ("onnx", "safetensors")
    )
    assert exported["scores"][:5] == pytest.approx(ours["scores"][:5], abs=1e-4)


def test_cached_maps_are_the_trunks_own_and_are_computed_once(tmp_path):
    images = torch.randn(2, 3, 56, 56)
    for seed in (0, 1):  # other weights must not find the first one's files
        trunk, passes = small(seed=seed)[0].backbone.trunk, []
        assert cached_trunk(trunk.requires_grad_(True), tmp_path) is None
        expected = trunk(images)[0].detach()
        cache = cached_trunk(trunk.requires_grad_(False), tmp_path)
        first = cache(images)[0]
        with torch.autocast("cpu", torch.bfloat16):
            assert torch.allclose(cache(images)[0], first, atol=0.01)
        trunk.register_forward_hook(lambda *_, passes=passes: passes.append(1))
        assert torch.equal(cache(images.flip(0))[0].flip(0), first) and not passes
        assert torch.allclose(first, expected, atol=0.01)


def test_a_cached_stem_gives_the_same_maps_and_gradients(tmp_path):
    spec = compose_config(["backbone.pretrained=false"]).network.backbone
    trunk, image, passes = Backbone(spec, 64, False).trunk, torch.randn(1, 3, 64, 64), []
    cached, weight = cached_stem(trunk, tmp_path), trunk["features_21"].weight
    image = image.contiguous(memory_format=torch.channels_last)
    expected = trunk(image)
    cached(image)
    trunk["features_19"].register_forward_hook(lambda *_: passes.append(1))
    maps = cached(image)
    assert not passes and len(maps) == 2 and all(map(torch.equal, maps, expected))
    gradients = [torch.autograd.grad(own[1].sum(), weight)[0] for own in (maps, expected)]
    assert torch.equal(*gradients) and gradients[0].any()


@pytest.mark.parametrize("is_vertical", [True, False])
def test_the_symmetry_cue_peaks_in_the_cell_of_the_axis(is_vertical):
    torch.manual_seed(0)
    half, rest = torch.randn(1, 64, 16, 6), torch.randn(1, 64, 16, 4)
    features = torch.cat([half, half.flip(3), rest], 3)  # the axis is at 6/16 of the side
    cue = Symmetry(1, 40, 32).eval().requires_grad_(False)
    for layer in (cue.embed[1], cue.embed[3]):
        layer.weight.fill_(1)
    grid = cue(features if is_vertical else features.transpose(2, 3))[0, 0]
    row, column = np.unravel_index(int(grid.argmax()), grid.shape)
    assert row == (0 if is_vertical else 20) and column in (11, 12)


def test_a_made_up_scene_is_symmetrical_about_its_label_unless_the_photo_is_plain(landscape):
    config = compose_config(["model=gridnet", "augment.symmetric.mismatch=0"]).augment.symmetric
    record = Record("", 300, 200, as_lines([[0, 80, 300, 80], [0, 0, 300, 150]]))
    rng, pixels = np.random.default_rng(0), np.array(landscape.resize((200, 200)))
    scene, labels = symmetric_scene(pixels, record, config, rng)
    axis = round(200 * labels.unit_lines[0, 0])
    left, right = scene[:, axis - 70 : axis - 30], scene[:, axis + 30 : axis + 70]
    assert np.corrcoef(left.ravel(), right[:, ::-1].ravel())[0, 1] > 0.9
    assert labels.lines[1:].tolist() == [[0, 80, 300, 80]] and labels.weights.tolist() == [0.7, 1]
    plain = np.array(Image.linear_gradient("L").convert("RGB"))
    assert symmetric_scene(plain, record, config, rng)[1] is record


def test_a_faint_label_does_not_hide_a_sure_one_beside_it():
    head, lines = small()[1].head, as_lines([[0, 0.5, 1, 0.5], [0, 0.52, 1, 0.52]])
    alone, both = (
        grid_targets(View(None, lines[:n], np.array([1, 0.05])[:n], np.zeros(n), 0), head, (1, 2))
        for n in (1, 2)
    )
    assert (both["heat"] >= alone["heat"]).all()


def test_a_teacher_can_leave_contrived_views_to_their_labels():
    config = compose_config(["model=gridnet"]).loss
    heat = torch.zeros(2, 12).index_fill(1, torch.tensor(3), 1)
    batch = {"heat": heat, "level": heat, "offsets": torch.zeros(2, 12, 2), "roll": heat}
    batch |= {"image": heat, "teacher_image": heat, "is_contrived": torch.tensor([True, False])}

    def gradient(teacher):
        outputs = torch.zeros(2, 12, 4, requires_grad=True)
        sum(build("loss", config)((outputs, heat), batch, teacher).values()).backward()
        return outputs.grad[..., 0]

    def teacher(images):
        return torch.ones(len(images), 12, 4), None

    assert (gradient(teacher) != gradient(None)).any(1).tolist() == [True, True]
    config.teacher_sees_all = False
    assert ((gradient(teacher) - gradient(None)).abs() > 1e-6).any(1).tolist() == [False, True]
