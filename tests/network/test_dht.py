import numpy as np
import pytest
import torch
from conftest import slow

import semline
from semline.geometry.grid import steps_to, to_grid
from semline.geometry.lines import order_ends, to_frame
from semline.network.dht import Hough, patch_centroids
from semline.network.export import export
from semline.network.grid_peaks import PEAK_WIDTH, lines_at
from semline.network.spec import HeadSpec
from semline.network.weights import build_network, save_network
from semline.photos.reading import read_picture
from semline.training.config.composing import compose_config


def test_a_line_in_the_image_peaks_in_its_own_cell_for_each_image_and_channel():
    maps = torch.zeros(2, 3, 32, 32)
    maps[1, 2, 8] = 1
    grid = Hough(32, 16, 32)(maps)
    row, column = to_grid(np.array([[0, 8.5 / 32, 1, 8.5 / 32]]), 16, 32)[0].round().astype(int)
    assert grid[1, 2, row, column] == 1 and (grid == 1).sum() == 1


def test_each_patch_of_heat_is_one_line_also_where_the_angles_wrap():
    lines = np.array([[0, 0.3, 1, 0.35], [0.4, 0, 0.41, 1], [0.8, 0, 0.78, 1]])
    distances = (steps_to(lines, 64, 64) ** 2).sum(-1).min(1)
    heat = torch.tensor(np.exp(-distances / (2 * PEAK_WIDTH**2))).float().view(1, 64, 64)
    centroids, masses = patch_centroids(heat, 0.04)
    assert (masses > 0).sum() == 3
    found = lines_at(centroids[0, :3], HeadSpec("dht", 0, 0, angles=64, offsets=64))
    found = order_ends(to_frame(found.double().numpy()))
    assert np.array(sorted(found.tolist())) == pytest.approx(lines, abs=0.01)


@pytest.mark.parametrize("backbone", ["resnet18", slow("dinov2")])
def test_it_is_built_on_any_backbone_and_its_export_finds_the_same_lines(
    backbone, scenes, tmp_path
):
    small = ["head.image_size=56", "head.angles=12", "head.offsets=12", "backbone.layers=[0,1]"]
    config = compose_config(["experiment=dht_cpu", f"backbone={backbone}", *small])
    torch.manual_seed(0)
    network = build_network(config.network, load_pretrained=False)
    with torch.no_grad():  # so that the untrained heat has patches, and cool cells between them
        image = torch.tensor(read_picture(scenes / "0000.jpg", 56, square=True).pixels)[None]
        network.read.weight.div_(network.eval()(image).std())
        network.read.bias.sub_(network(image).quantile(0.9) + 3)
    save_network(tmp_path / "model.safetensors", network, config.validation)
    ours = semline.Detector(tmp_path / "model.safetensors", precision="fp32", threshold=0.01)
    export(tmp_path / "model.safetensors", "dht.onnx")
    expected, found = (
        detector.detect(scenes / "0000.jpg").to_record().lines
        for detector in (ours, semline.Detector("dht.onnx", threshold=0.01))
    )
    assert len(expected) and found == pytest.approx(expected, abs=0.1)
