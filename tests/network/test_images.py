"""The images that the networks take."""

import pytest
import torch

from semline import SemlineError
from semline.network.spec import BackboneSpec, HeadSpec, NetworkSpec, PoolingSpec
from semline.network.weights import build_network

BACKBONE = BackboneSpec("test_resnet", pretrained=False, layers=[1], frozen=[])
GRID = {"width": 8, "angles": 8, "offsets": 8}
HOUGH = {"pyramid_width": 8, "hough_width": 8, "floor": 0.001}
SPECS = {
    "slnet": NetworkSpec(BACKBONE, HeadSpec("slnet", 56, 8), PoolingSpec("line", 1, 4)),
    "grid": NetworkSpec(BACKBONE, HeadSpec("grid", 56, **GRID)),
    "dht": NetworkSpec(BACKBONE, HeadSpec("dht", 56, **GRID, options=HOUGH)),
    "ensemble": NetworkSpec(
        BACKBONE,
        HeadSpec("grid", 56, **GRID),
        others=[NetworkSpec(BACKBONE, HeadSpec("grid", 28, **GRID))],
    ),
}


@pytest.fixture(params=SPECS)
def network(request):
    torch.manual_seed(0)
    return build_network(SPECS[request.param], load_pretrained=False).eval().requires_grad_(False)


def test_floats_from_0_to_1_give_what_bytes_give(network):
    images = torch.randint(256, (1, 56, 56, 3), dtype=torch.uint8)
    expected, found, dark = (
        network.propose(batch)["scores"] for batch in (images, images / 255, images // 255)
    )
    assert (found - expected).abs().max() < (dark - expected).abs().max() / 100


def test_other_ranges_and_layouts_are_told_what_to_pass(network):
    images = torch.rand(1, 56, 56, 3)
    for wrong in (images * 255, (images - 0.45) / 0.22, images * torch.nan):
        with pytest.raises(SemlineError, match="floats from 0 to 1"):
            network.propose(wrong)
    with pytest.raises(SemlineError, match=r"\[B, H, W, 3\], not \[1, 3, 56, 56\]"):
        network.propose(images.permute(0, 3, 1, 2))
