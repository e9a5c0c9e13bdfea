"""`semline.load_network`."""

import pickle
from pathlib import Path

import pytest
import torch
from conftest import seascape
from torchvision.transforms.functional import to_tensor

import semline
from semline import Detector, SemlineError
from semline.core.model_header import Decoding
from semline.metrics.torch_metrics import LineScores
from semline.network.spec import BackboneSpec, HeadSpec, NetworkSpec, PoolingSpec
from semline.network.weights import build_network, save_network


@pytest.fixture(scope="module")
def network():
    return semline.load_network("default")


def assert_agrees(found, result, pixels, score):
    record = result.to_record()
    assert len(record.lines) and found["lines"].shape == record.lines.shape
    assert found["lines"].numpy(force=True) == pytest.approx(record.lines, abs=pixels)
    assert found["scores"].numpy(force=True) == pytest.approx(record.scores, abs=score)


@pytest.mark.parametrize("model", ["default", pytest.param("accurate", marks=pytest.mark.slow)])
def test_a_shipped_model_finds_the_detectors_lines_at_any_size(model):
    photos, detector = [seascape(5), seascape(-8, 300, 500)], Detector(model)
    with torch.no_grad():
        found = semline.load_network(model)([to_tensor(photo) for photo in photos])
    for lines, photo in zip(found, photos, strict=True):
        assert_agrees(lines, detector.detect(photo), pixels=3, score=0.05)
    true = {"lines": detector.detect(photos[0]).to_record().lines, "width": 600, "height": 400}
    assert LineScores()(found[:1], [true])["ea_f95"] == 100


def test_a_run_finds_the_detectors_lines_and_its_pickle_outlives_it():
    torch.manual_seed(0)
    backbone = BackboneSpec("test_resnet", pretrained=False, layers=[1], frozen=[])
    spec = NetworkSpec(backbone, HeadSpec("slnet", 48, 8), PoolingSpec("line", 1, 4))
    weights, photo = Path("runs/a/model.safetensors"), seascape(5, 48, 48)
    save_network(weights, build_network(spec, False), Decoding(1, 0, 0.85, "edges"))
    found = semline.load_network("runs/a")(to_tensor(photo)[None])
    pickled = pickle.dumps(Detector("runs/a", precision="fp32"))
    weights.unlink()
    assert_agrees(found[0], pickle.loads(pickled).detect(photo), pixels=1e-3, score=1e-5)


def test_the_gradients_are_those_of_the_lines_and_scores(network):
    images = to_tensor(seascape(12, 150, 100))[None].requires_grad_()
    bias = network.network.read.bias

    def measure():
        found = network(images)[0]
        return torch.cat([found["lines"][0], found["scores"][:1]])

    outputs = measure()
    gradients = [torch.autograd.grad(output, bias, retain_graph=True)[0] for output in outputs]
    assert torch.autograd.grad(outputs.sum(), images)[0].any()
    nudge, saved = torch.tensor([0.01, 0.01, 0.01, 0]), bias.detach().clone()
    with torch.no_grad():
        bias += nudge
        moved = measure() - outputs
        bias.copy_(saved)
    assert moved.abs().max() > 0.01
    assert (torch.stack(gradients) @ nudge).numpy() == pytest.approx(moved.numpy(), 0.05, 1e-4)


def test_a_blank_image_has_no_lines_and_wrong_ones_are_told_what_to_pass(network):
    found = network(torch.zeros(1, 3, 20, 30))[0]
    assert found["lines"].shape == (0, 4) and found["scores"].shape == (0,)
    with pytest.raises(SemlineError, match="floats from 0 to 1"):
        network(torch.full((1, 3, 20, 30), 200.0))
    for shape in ((1, 20, 30, 3), (3, 20, 30)):
        with pytest.raises(SemlineError, match=r"\[B, 3, H, W\]"):
            network(torch.zeros(shape))
