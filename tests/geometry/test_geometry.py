import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semline.geometry import grid
from semline.geometry.candidates import candidate_lines, end_distance, slide_ends
from semline.geometry.cells import cut_frame
from semline.geometry.crops import largest_crop
from semline.geometry.lines import angles, as_lines, side_of, to_frame, transform
from semline.geometry.overlap import miou, suppress

seeds = st.integers(0, 2**32 - 1)


def random_lines(seed, count):
    return np.random.default_rng(seed).uniform(0.1, 0.9, (count, 4))


def miou_by_pixels(a, b):
    centres = (np.indices((400, 400)).T + 0.5) / 400
    p, q = side_of(a, centres) > 0, side_of(b, centres) > 0

    def pairing(q):
        ious = [(s & t).sum() / (s | t).sum() for s, t in ((p, q), (~p, ~q))]
        return np.mean(ious) if min(ious) else 0

    return max(pairing(q), pairing(~q))


@given(seeds)
def test_miou_agrees_with_counting_pixels(seed):
    a, b = random_lines(seed, 2)
    assert miou(a[None], b[None])[0, 0] == pytest.approx(miou_by_pixels(a, b), abs=0.01)


def test_miou_of_coincident_parallel_and_absent_lines():
    candidates = candidate_lines()[::7]
    assert np.diag(miou(candidates, candidates[:, [2, 3, 0, 1]])) == pytest.approx(1)
    others = as_lines([[0, 0.25, 1, 0.25], [0, 2, 1, 2], [0, 0, 1, 0]])
    assert miou(as_lines([0, 0.5, 1, 0.5]), others)[0] == pytest.approx([(1 / 2 + 2 / 3) / 2, 0, 0])


def test_suppression_keeps_the_earlier_of_two_duplicates():
    lines = as_lines([[0, y, 1, y] for y in (0.5, 0.52, 0.8)])
    assert suppress(lines, 0.85) == [0, 2]


def test_a_segment_is_extended_to_the_frame():
    assert to_frame(as_lines([0.4, 0.5, 0.6, 0.6]))[0] == pytest.approx([0, 0.3, 1, 0.8])
    assert to_frame(as_lines([0.3, 0.6, 0.3, 0.5]))[0] == pytest.approx([0.3, 1, 0.3, 0])


def test_angles_are_positive_where_a_line_rises_to_the_right():
    assert angles(
        as_lines([[0, 1, 1, 0], [1, 0, 0, 1], [0, 0, 1, 1], [0, 0, 0, 1]])
    ) == pytest.approx([45, 45, -45, 90])


def test_there_are_as_many_candidates_as_in_the_paper():
    assert len(np.unique(candidate_lines(), axis=0)) == 1308


@given(seeds)
def test_ends_slide_along_the_frame_by_the_distance_asked(seed):
    line = to_frame(random_lines(seed, 1))
    assert end_distance(slide_ends(line, np.array([[0.05, -0.02]])), line) == pytest.approx(0.05)


@given(seeds, st.integers(0, 6))
def test_cells_fill_the_frame(seed, count):
    cells = cut_frame(random_lines(seed, count))
    assert sum(cell.area for cell in cells) == pytest.approx(1)
    assert len({cell.sides for cell in cells}) == len(cells) > count


def test_grid_cells_and_their_lines_correspond():
    lines = grid.cell_lines(8, 6)
    assert np.abs(np.diagonal(grid.steps_to(lines, 8, 6))).max() < 1e-6


@given(st.floats(-45, 45), st.floats(0.3, 4))
def test_the_largest_crop_leaves_no_blank_corner(angle, aspect):
    width, height = 1000 * aspect, 1000
    crop = largest_crop(width, height, angle, aspect)
    corners = transform(as_lines([[0, 0, 1, 0], [1, 1, 0, 1]]), crop.to_picture())
    shares = corners.reshape(-1, 2) / [width, height]
    assert np.abs(shares - 0.5).max() == pytest.approx(0.5)  # inside, and touching
