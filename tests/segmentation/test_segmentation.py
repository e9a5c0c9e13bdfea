import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semline.segmentation.adjacency import Adjacency, join
from semline.segmentation.merging import merge_levels
from semline.segmentation.ridges import reweigh, ridges


@given(st.integers(0, 1000), st.floats(0, 1))
def test_after_merging_any_threshold_leaves_closed_regions(seed, threshold):
    rng = np.random.default_rng(seed)
    adjacency = Adjacency.of(np.arange(30).reshape(5, 6))
    levels = merge_levels(adjacency, rng.random(len(adjacency.pairs)))
    first, second = join(30, adjacency.pairs[levels < threshold])[adjacency.pairs].T
    assert ((first != second) == (levels >= threshold)).all()


@pytest.mark.parametrize("degrees", [0, 30, 45, 90, 135])
def test_a_blurred_edge_at_any_angle_becomes_its_unbroken_crest(degrees):
    y, x = np.mgrid[-20:21, -20:21]
    offsets = x * np.cos(np.radians(degrees)) + y * np.sin(np.radians(degrees))
    crest = ridges(np.exp(-(offsets**2) / 8).astype(np.float32), 0.02)[5:-5, 5:-5] > 0
    distances = np.abs(offsets)[5:-5, 5:-5]
    assert crest[distances < 0.4].all() and not crest[distances > 0.8].any()


def test_only_the_ridges_along_a_boundary_take_its_factor():
    crests, halves = np.full((20, 4), 0.5, np.float32), np.repeat([0, 1], 40).reshape(20, 4)
    weighed = reweigh(crests, Adjacency.of(halves), np.array([0.5]))
    assert weighed[[0, 9, 10, 19], 0].tolist() == [0.5, 0.25, 0.25, 0.5]
