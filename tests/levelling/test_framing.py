from dataclasses import replace

import numpy as np
import pytest
from buildings import HEIGHT, WIDTH, building, view
from conftest import seascape
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageDraw

from semline import Detector, find_horizon, plan_level
from semline.geometry.crops import largest_crop, tallest_inside
from semline.horizon.labelled_photos import read_horizons, tilted
from semline.levelling.framing import Keystone, Subject, golden_framing, largest_framing
from semline.photos.reading import Picture


def horizon_rows(picture):
    """Where the sea begins near the left and the right border, as shares of the height."""
    red = np.array(picture.convert("RGB"))[:, [3, -4], 0]
    return (red < 70).argmax(0) / len(red)


def magnification(plan, y):
    """How much wider the result is than the photo, in a row of the result."""
    matrix, columns, rows = plan.warp(WIDTH, HEIGHT)
    ends = np.array([[0, y * rows, 1], [columns, y * rows, 1]]) @ matrix.T
    return columns / np.linalg.norm(np.diff(ends[:, :2] / ends[:, 2:], axis=0))


@pytest.mark.parametrize("size", [(1, 1), (2, 900), (3000, 3), (40, 30), (400, 300)])
def test_noise_of_any_shape_is_left_alone(size, detector):
    noise = np.random.default_rng(0).integers(0, 256, (*size[::-1], 3), np.uint8)
    assert not plan_level(noise, detector, crop="golden", upright=True).levelled
    assert find_horizon(noise, detector).confidence < 0.5
    assert plan_level(noise, detector, crop="golden", angle=3).preview().width <= size[0]


@pytest.mark.parametrize("angle", [-7.3, -0.55, 0.9, 2.4, 14])
def test_a_tilted_sea_is_levelled_with_no_blank_corner(angle, detector):
    plan = plan_level(seascape(angle), detector)
    assert plan.tilt.angle == pytest.approx(angle, abs=0.1) and not plan.unsure
    assert np.ptp(horizon_rows(plan.preview())) < 0.01
    assert np.array(plan.preview())[..., 2].min() > 60


@pytest.mark.parametrize("model", ["default", "accurate"])
def test_a_hillside_under_upright_walls_is_left_alone(model):
    photo = building(0, 0)
    ImageDraw.Draw(photo).polygon([(0, 330), (WIDTH, 400), (WIDTH, HEIGHT), (0, HEIGHT)], "green")
    assert not plan_level(photo, Detector(model)).levelled


@pytest.mark.parametrize("angle", [0.2, 30])
def test_a_tilt_that_is_not_applied_is_still_suggested(angle, detector):
    row = plan_level(seascape(angle), detector).to_row()
    assert (row["levelled"], row["angle"]) == (False, 0)
    assert row["suggested"] == pytest.approx(angle, abs=0.1)


def test_verticals_outrank_a_sloping_line(detector):
    photo = building(-3)
    ImageDraw.Draw(photo).polygon([(0, 430), (WIDTH, 340), (WIDTH, HEIGHT), (0, HEIGHT)], "green")
    assert plan_level(photo, detector, rule="primary").tilt.angle == pytest.approx(7, abs=1.5)
    assert plan_level(photo, detector).tilt.angle == pytest.approx(-3, abs=0.2)


def test_a_model_with_no_roll_head_still_levels():
    detector = Detector()
    detect = detector.detect
    detector.detect = lambda image: replace(detect(image), roll=None)
    for photo in (seascape(4), building(4)):
        assert plan_level(photo, detector).tilt.angle == pytest.approx(4, abs=0.2)


@pytest.mark.parametrize(("roll", "pitch"), [(0, 12), (3, -9)])
def test_upright_makes_verticals_parallel(roll, pitch, detector):
    photo = building(roll, pitch)
    assert magnification(plain := plan_level(photo, detector), 0) == pytest.approx(1)
    assert plain.levelled == bool(roll)
    matrix, _, _ = plan_level(photo, detector, upright=True).warp(WIDTH, HEIGHT)
    x, y, w = np.linalg.inv(matrix) @ view(roll, pitch, 650)[:, 1]
    assert abs(x / y) < 0.01 and abs(y / w) > 80 * HEIGHT


def test_upright_limits_the_stretch_and_needs_verticals(detector):
    steep = plan_level(building(0, 32), detector, upright=True)
    assert "in part" in steep.tilt.reason
    assert 1.3 < magnification(steep, 0) / magnification(steep, 1) <= 1.5
    for photo in (seascape(0), building(0, 0)):
        assert not plan_level(photo, detector, upright=True).levelled
    assert not plan_level(building(0, 12), detector, upright=True, angle=0).levelled


def test_a_wrong_focal_length_cannot_stretch_heights(detector):
    picture = Picture(np.array(building(0, 15)), WIDTH, HEIGHT, focal_35mm=600)
    matrix, _, _ = plan_level(picture, detector, upright=True).warp(WIDTH, HEIGHT)
    assert matrix[2, 1] and 1 < abs(matrix[0, 0] / matrix[1, 1]) < 1.5


@given(
    st.integers(200, 900),
    st.integers(200, 900),
    st.floats(-45, 45),
    st.none() | st.floats(-0.4, 0.4),
    st.floats(0.1, 0.9),
)
def test_every_framing_stays_inside_the_photo(width, height, angle, convergence, level):
    picture = Picture(np.zeros((height // 10, width // 10, 3), np.uint8), width, height)
    largest = largest_framing(picture, angle, Keystone(convergence, 1) if convergence else None)
    rise = np.tan(np.radians(angle)) * width / height / 2
    horizon = np.array([0, level + rise, 1, level - rise])
    golden = golden_framing(picture, largest, horizon, Subject.of(picture, angle))
    for framing in filter(None, [largest, golden]):
        corners = np.array([[0, 0, 1], [1, 0, 1], [0, 1, 1], [1, 1, 1]]) @ framing.matrix(1, 1).T
        shares = corners[:, :2] / corners[:, 2:] / [width, height]
        assert -1e-6 < np.minimum(shares, 1 - shares).min() < 0.01


@given(st.floats(0.3, 3), st.floats(-45, 45))
def test_the_tallest_crop_of_a_turned_picture_is_the_largest(aspect, angle):
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    corners = np.array([[-3, -2], [3, -2], [3, 2], [-3, 2]]) @ [[cos, sin], [-sin, cos]]
    (height,) = tallest_inside(corners, aspect, np.zeros((1, 2)))
    assert height == pytest.approx(largest_crop(6, 4, angle, aspect).height)


@pytest.mark.parametrize(("level", "section"), [(0.45, 0.382), (0.3, 0.382), (0.7, 0.618)])
def test_the_golden_crop_puts_the_horizon_on_a_golden_section(level, section, detector):
    levelled = plan_level(seascape(5, level=level), detector, crop="golden").preview()
    assert horizon_rows(levelled) == pytest.approx(section, abs=0.015)


@pytest.mark.parametrize(
    ("box", "is_golden"), [((280, 290, 320, 360), False), ((70, 150, 110, 220), True)]
)
def test_the_golden_crop_keeps_the_subject(box, is_golden, detector):
    photo = seascape(3, level=0.27)
    ImageDraw.Draw(photo).ellipse(box, (250, 60, 0))
    plan = plan_level(photo, detector, crop="golden")
    before, after = (np.sum(np.array(p)[..., 2] < 30) for p in (photo, plan.preview()))
    assert after == pytest.approx(before, rel=0.05)
    assert (abs(horizon_rows(plan.preview())[0] - 0.382) < 0.015) == is_golden
    assert ("cut off" in plan.tilt.reason) != is_golden


def test_the_tours_photo_is_turned_back(landscape, detector):
    own = plan_level(landscape, detector).tilt.suggested
    turned = plan_level(landscape, detector, angle=own - 5).preview()
    assert plan_level(turned, detector).tilt.angle == pytest.approx(5, abs=0.5)


@pytest.mark.parametrize(
    ("name", "angle", "tolerance"),
    [
        # These three were turned by 6 degrees, on top of their own tilt.
        ("buildings-not-levelled/basilica-6deg.jpg", 6, 1.3),
        ("buildings-not-levelled/monument-6deg.jpg", -6, 1.3),
        ("wrong-turn/arch-minus6deg.jpg", -6, 1.3),
        ("wrong-turn/street-sign.jpg", 0, 0),
        ("slight-tilt-missed/sunset-sea.jpg", 1.9, 0.5),
        ("slight-tilt-missed/beach-1.5deg.jpg", 1.5, 0.3),
    ],
)
def test_real_photos_that_were_once_levelled_wrongly(name, angle, tolerance, shared, detector):
    plan = plan_level(shared / "cases" / name, detector)
    assert plan.tilt.angle == pytest.approx(angle, abs=tolerance)


def test_the_weights_still_suit_the_default_network(shared, detector):
    """If this fails after training a network, run the `fit` stage of pipelines/levelling."""
    rng = np.random.default_rng(0)
    for name, photos in read_horizons(shared / "data/horizons", tuning=True).items():
        rolls = rng.uniform(2, 8, (len(photos), 1)) * rng.choice([-1, 1], (len(photos), 1))
        pairs = zip(photos, rolls, strict=True)
        copies = [next(tilted(photo, roll, np.array([88]))) for photo, roll in pairs]
        errors = [abs(plan_level(c.image, detector).tilt.angle - c.roll) for c in copies]
        assert np.mean(np.less(errors, 1)) > 0.65, name


@pytest.mark.parametrize("size", [(50, 20000), (20000, 50)])
def test_a_level_strip_is_not_turned(size, detector):
    for rule in ("careful", "primary"):
        assert not plan_level(seascape(0, *size), detector, rule=rule).levelled
