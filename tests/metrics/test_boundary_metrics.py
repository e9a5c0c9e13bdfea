import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage, sparse
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from streets import write_berkeley

from semline.datasets.segmentations import outlines, read_segmented
from semline.metrics.boundaries import _matched, count_image, scores
from semline.metrics.thinning import thin
from semline.metrics.torch_metrics import BoundaryScores

EIGHT = np.ones((3, 3))


def row_mask(*rows, size=400):
    mask = np.zeros((size, size), bool)
    mask[list(rows)] = True
    return mask


@given(st.integers(0, 1000))
def test_thinning_keeps_every_part_and_hole_and_leaves_no_solid_block(seed):
    mask = ndimage.gaussian_filter(np.random.default_rng(seed).random((40, 50)), 2) > 0.5
    thinned = thin(mask)
    assert not (thinned & ~mask).any()
    assert ndimage.label(thinned, EIGHT)[1] == ndimage.label(mask, EIGHT)[1]
    assert ndimage.label(~np.pad(thinned, 1))[1] == ndimage.label(~np.pad(mask, 1))[1]
    assert not ndimage.binary_erosion(thinned, EIGHT).any()


@given(st.integers(0, 1000))
def test_recall_is_that_of_a_largest_matching(seed):
    rng = np.random.default_rng(seed)
    predicted, true = np.zeros((2, 300, 300), bool)
    predicted[:60:2, :60:2], true[:60, :60] = rng.random((30, 30)) < 0.3, rng.random((60, 60)) < 0.1
    near = cdist(np.argwhere(predicted), np.argwhere(true)) <= 0.0075 * np.hypot(300, 300)
    most = near[linear_sum_assignment(near, maximize=True)].sum()
    assert count_image(predicted * 1.0, [true], 1).tolist() == [
        [most, true.sum(), most, predicted.sum()]
    ]


@given(st.integers(0, 1000), st.integers(1, 30), st.integers(0, 30))
def test_the_matched_pixels_are_those_of_the_cheapest_largest_matching(seed, true, predicted):
    rng, unmatched = np.random.default_rng(seed), 10**9
    # Costs this varied leave no two matchings equally cheap.
    costs = rng.integers(1, 10**7, (true, predicted)) * (rng.random((true, predicted)) < 0.1)
    rows, columns = linear_sum_assignment(np.where(costs, costs, unmatched))
    expected = columns[costs[rows, columns] > 0]
    assert sorted(_matched(sparse.csc_array(costs * 1.0), unmatched)) == sorted(expected)


def test_a_doubled_line_is_half_precise_and_any_labeller_makes_a_pixel_precise():
    doubled = row_mask(98, 102) * 1.0
    assert count_image(doubled, [row_mask(100)], 1).tolist() == [[400, 400, 400, 800]]
    labellers = [row_mask(97), row_mask(103), row_mask(300)]
    assert count_image(doubled, labellers, 1).tolist() == [[800, 1200, 800, 800]]


def test_ois_may_choose_a_threshold_for_each_image_and_the_torchmetric_agrees():
    maps = [0.9 * row_mask(50) + 0.6 * row_mask(200), 0.4 * row_mask(50) + 0.15 * row_mask(200)]
    expected = scores(np.array([count_image(own, [row_mask(50)], 9) for own in maps]))
    assert expected["ois"] == 1 and expected["ods"] == pytest.approx(0.8)
    metric = BoundaryScores(thresholds=9)
    repeated = [torch.tensor(own) for own in (*maps, maps[0])]
    metric.update([0, 1, 0], repeated, [[row_mask(50)]] * 3)
    assert {name: value.item() for name, value in metric.compute().items()} == pytest.approx(
        expected
    )


def test_an_empty_map_scores_zero():
    assert set(scores(count_image(np.zeros((400, 400)), [row_mask(9)], 3)[None]).values()) == {0}


def test_the_command_scores_the_maps_that_are_there_and_names_a_misfit(cli, tmp_path):
    write_berkeley(tmp_path / "set", 2, 9)
    (maps := tmp_path / "maps").mkdir()
    for item in read_segmented(tmp_path / "set")["test"][:8]:
        Image.fromarray(outlines(item)[0][0]).save(maps / f"{item.image.stem}.png")
    _, (row,), _ = cli("evaluate", "boundaries", maps, "--data", "set", "--thresholds", "3")
    assert row["images"] == 8 and row["ods"] > 0.98
    assert (
        "no map is named"
        in cli("evaluate", "boundaries", maps, "--data", "set", "--split", "train")[2]
    )
    Image.new("L", (5, 7)).save(maps / f"{item.image.stem}.png")
    assert "is 5x7" in cli("evaluate", "boundaries", maps, "--data", "set")[2]


def test_the_benchmarks_own_figures(shared, cli):
    maps, data = shared / "reference/boundaries", shared / "data/bsds500"
    _, (row,), _ = cli("evaluate", "boundaries", maps, "--data", data, "--thresholds", "5")
    assert row == pytest.approx(
        {"ods": 0.7046, "ois": 0.7087, "ap": 0.3076, "images": 5}, abs=0.003
    )
