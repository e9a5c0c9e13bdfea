import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import ROOT, TINY
from safetensors.torch import save_file

from semline import Detector, SemlineError, export
from semline.core.model_header import ModelHeader
from semline.geometry.candidates import candidate_lines, end_distance
from semline.geometry.grid import to_grid
from semline.geometry.lines import as_lines, mirror, runs_backwards
from semline.geometry.overlap import miou
from semline.network.grid_peaks import lines_at
from semline.network.onnx_weights import load_exported_network
from semline.network.pooling import pool_boxes, pool_lines
from semline.network.precision import autocast, keep_first_convolution_exact
from semline.network.weights import build_network, save_network
from semline.training.config.composing import compose_config
from semline.training.lines.line_pool import make_pool, sample_pool, soft_classes

TINY_GRID = [
    "model=gridnet",
    "backbone.layers=[0]",
    "head.image_size=56",
    "head.mirror_average=true",
]


def bilinear_weights(line, points, height, width):
    """w_mn of Eq. 5, written out as a tent around each pixel's centre."""
    weights = np.zeros((points, height, width))
    for m, (x, y) in enumerate(np.linspace(line[:2], line[2:], points) * [width, height]):
        x, y = np.clip(x, 0.5, width - 0.5), np.clip(y, 0.5, height - 0.5)
        for row, column in np.ndindex(height, width):
            weights[m, row, column] = max(0, 1 - abs(y - row - 0.5)) * max(
                0, 1 - abs(x - column - 0.5)
            )
    return weights


def test_line_pooling_and_its_gradient_follow_equations_5_and_6():
    torch.manual_seed(0)
    features = torch.randn(2, 3, 5, 7, requires_grad=True)
    lines = torch.tensor([[[0, 0.3, 1, 0.9]], [[0.2, 0, 1, 1]]])
    pooled = pool_lines(features, lines, 6).view(2, 6, 3)
    upstream = torch.randn(2, 6, 3)
    pooled.backward(upstream)
    for image in range(2):
        weights = bilinear_weights(lines[image, 0].numpy(), 6, 5, 7)
        forward = np.einsum("mhw,chw->mc", weights, features[image].detach().numpy())
        backward = np.einsum("mhw,mc->chw", weights, upstream[image].numpy())
        assert pooled[image].detach().numpy() == pytest.approx(forward, abs=1e-5)
        assert features.grad[image].numpy() == pytest.approx(backward, abs=1e-5)


def test_box_pooling_cannot_tell_the_two_diagonals_apart():
    diagonals = torch.tensor([[[0.0, 0, 1, 1], [0, 1, 1, 0]]])
    pooled = pool_boxes(torch.arange(16.0).view(1, 1, 4, 4), diagonals, 4)
    assert pooled[0].tolist() == [[5, 7, 13, 15]] * 2


@pytest.mark.parametrize("flipped", [False, True])
def test_sampled_offsets_lead_to_the_true_line(flipped):
    sampling, rng = compose_config(["experiment=slnet_paper"]).sampling, np.random.default_rng(0)
    true = as_lines([1, 0.02, 0, 0.97])  # near corners, and near the turn of the ends' order
    lines, classes, offsets = sample_pool(
        make_pool(true, sampling, rng), True, flipped, sampling, rng
    )
    true, positive = mirror(true) if flipped else true, classes == 1
    assert len(lines) == 200 and not runs_backwards(lines).any()
    assert miou((lines + offsets)[positive], true) == pytest.approx(1, abs=1e-5)
    assert 0.03 < end_distance(lines[positive], true).max() <= 0.05 + 1e-6
    assert end_distance(lines[~positive], true).min() > 0.05 - 1e-6
    assert not offsets[~positive].any()


def test_a_near_miss_within_reach_is_pulled_onto_the_true_line_and_counts_in_part():
    sampling, rng = compose_config(["sampling.pull_range=0.12"]).sampling, np.random.default_rng(0)
    true = as_lines([1, 0.02, 0, 0.97])
    lines, _, offsets = sample_pool(make_pool(true, sampling, rng), True, False, sampling, rng)
    distances = end_distance(lines, true)[:, 0]
    pulled = (distances > 0.05) & offsets.any(1)
    assert pulled.sum() > 5 and distances[pulled].max() < 0.12
    assert miou((lines + offsets)[pulled], true) == pytest.approx(1, abs=1e-5)
    assert np.abs(offsets).max() < 0.12
    assert ((soft_classes(lines, true, 0.06) > 0.5) == (distances < 0.06)).all()
    assert not soft_classes(lines, as_lines([]), 0.06).any()


def untrained(overrides, path):
    torch.manual_seed(0)
    config = compose_config(overrides)
    network = build_network(config.network, load_pretrained=False).eval()
    if config.regression:  # untrained, its offsets are too small for a test to notice
        network.regress.weight.data *= 2000
    save_network(path, network, config.validation)
    return network


@pytest.mark.parametrize(
    "overrides", [TINY, [*TINY, "pooling=rect"], TINY_GRID], ids=["mlp", "rect", "grid"]
)
def test_an_exported_model_gives_torchs_output(overrides, tmp_path, landscape):
    untrained(overrides, tmp_path / "model.safetensors")
    export(tmp_path, "exported.onnx")
    ours, exported = Detector(tmp_path, precision="fp32"), Detector("exported.onnx")
    pixels = np.array(landscape.resize((ours.image_size,) * 2))
    found = exported.model.propose(pixels)
    proposals = ours.model.propose(pixels)
    for name, values in proposals.items():
        shown = slice(None if len(values) > 100 else 5)  # a grid's weakest peaks may swap places
        assert found[name][shown] == pytest.approx(values[shown], abs=1e-4)
    if "level" not in proposals:
        assert np.abs(proposals["lines"] - candidate_lines()).mean() > 0.01
    assert os.fsencode(ROOT) not in Path("exported.onnx").read_bytes()
    with pytest.raises(SemlineError, match="exists already"):
        export(tmp_path, "exported.onnx")
    assert exported.decoding == ours.decoding


def test_weights_rounded_once_give_what_autocast_gives(tmp_path, landscape):
    network = untrained(TINY, path := tmp_path / "model.safetensors").eval()
    pixels, cpu = np.array(landscape.resize((48, 48))), torch.device("cpu")
    model = Detector(path, precision="bf16").model
    if model.device != cpu:
        pytest.skip("the reference runs on the CPU")
    keep_first_convolution_exact(network, cpu)
    with torch.no_grad(), autocast(cpu, "bf16"):
        expected = network.propose(torch.from_numpy(pixels)[None])
    assert model.network.fc1.weight.dtype == torch.bfloat16
    for name, values in model.propose(pixels).items():
        np.testing.assert_array_equal(values, expected[name][0])


def test_an_eight_bit_export_can_be_trained_again_and_stands_only_for_its_own_weights(tmp_path):
    network = untrained(TINY_GRID, tmp_path / "model.safetensors")
    export(tmp_path, "small.onnx", int8=True)
    restored = load_exported_network(tmp_path / "small.onnx")[0].state_dict()
    for name, values in network.state_dict().items():
        assert (restored[name] - values).abs().max() <= values.abs().max() / 60

    shutil.copy("small.onnx", "model.onnx")
    assert Detector(tmp_path).path.name == "model.onnx"
    untrained([*TINY_GRID, "head.width=8"], tmp_path / "model.safetensors")
    os.utime("model.safetensors", (0, 0))  # as a restored file may be
    assert Detector(tmp_path).path.name == "model.safetensors"


def test_gridnet_decodes_the_grid_that_its_targets_use(tmp_path):
    network = untrained(TINY_GRID, tmp_path / "model.safetensors")
    lines = np.random.default_rng(0).uniform(0, 1, (20, 4))
    decoded = lines_at(torch.tensor(to_grid(lines, 40, 32)), network.spec.head).numpy()
    assert np.diag(miou(decoded, lines)) == pytest.approx(1)


def test_mirror_averaging_gives_mirrored_lines_for_a_mirrored_image(tmp_path, landscape):
    network = untrained(TINY_GRID, tmp_path / "model.safetensors")
    image = torch.tensor(np.array(landscape.resize((56, 56))))[None]
    with torch.no_grad():
        straight, mirrored = (
            network.propose(x)["lines"][0].numpy() for x in (image, image.flip(2))
        )
    assert miou(mirror(mirrored), straight[:5]).max(0) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("name", ["broken.onnx", "broken.safetensors", "broken.ckpt"])
def test_a_damaged_model_is_named(name, tmp_path):
    (tmp_path / name).write_bytes(b"not a model at all")
    with pytest.raises(SemlineError, match=f"{name}: not a semline model"):
        Detector(name)


def test_a_model_from_a_newer_release_says_so(tmp_path):
    with pytest.raises(SemlineError, match="newer release"):
        ModelHeader.from_metadata({"semline": '{"format": 4}'}, tmp_path)


@pytest.mark.parametrize(
    ("part", "key", "value"),
    [
        ("head", "image_size", "big"),
        ("head", "image_size", -4),
        ("head", "kind", "other"),
        ("head", "width", None),
        ("backbone", "pruned", [[1, 1]]),
        ("pooling", "points", "many"),
        ("backbone", "layers", [40]),
        ("backbone", "name", "hf-hub:somebody/model"),
        ("pooling", "kind", "planted.Pooling"),
        ("pooling", "kind", "os.system"),
    ],
)
def test_an_odd_header_gets_a_message_and_runs_no_code(part, key, value, tmp_path, monkeypatch):
    Path("planted.py").write_text("open('ran', 'w')")
    monkeypatch.syspath_prepend(tmp_path)
    header = json.loads((ROOT / "tests/stored/header-1.json").read_text())
    header["network"]["backbone"] |= {"name": "test_resnet", "layers": [1, 2]}
    header["network"][part][key] = value
    save_file({"x": torch.zeros(1)}, "odd.safetensors", {"semline": json.dumps(header)})
    with pytest.raises(SemlineError):
        Detector("odd.safetensors")
    assert "planted" not in sys.modules and not Path("ran").exists()
