import json
from pathlib import Path

import numpy as np
import pytest
from buildings import HEIGHT, WIDTH, building, true_heights, view
from conftest import seascape
from PIL import Image

from semline import Detector, SemlineError, find_horizon
from semline.detection.straight_edge import find_straight_edge
from semline.horizon.gravity import Gravity, Placement


@pytest.mark.parametrize("model", ["default", "accurate"])
@pytest.mark.parametrize(
    ("width", "height", "angle"), [(600, 400, 8), (300, 500, -20), (900, 300, 0)]
)
def test_a_visible_horizon_is_found_in_any_shape_and_roll(model, width, height, angle):
    found = find_horizon(seascape(angle, width, height), Detector(model))
    assert found.kind == "visible" and found.confidence > 0.8
    assert found.angle == pytest.approx(angle, abs=0.1)
    assert (found.line.y1 + found.line.y2) / 2 == pytest.approx(0.45 * height, abs=1)
    assert (found.line.x1, found.line.x2) == pytest.approx((0, width))


@pytest.mark.parametrize(("roll", "pitch"), [(0, 10), (-6, -8), (4, 28)])
def test_vanishing_points_give_the_geometric_horizon(roll, pitch, detector):
    found = find_horizon(building(roll, pitch), detector)
    assert found.kind == "geometric" and found.angle == pytest.approx(roll, abs=0.2)
    assert (found.line.x1, found.line.x2) == (0, WIDTH)
    assert [found.line.y1, found.line.y2] == pytest.approx(true_heights(roll, pitch), abs=12)

    directions = [[0, 1, 0], *([np.sin(a), 0, np.cos(a)] for a in np.radians([-50, 40]))]
    points = np.array([[point["x"], point["y"], 1] for point in found.vanishing_points])
    rays = points @ np.linalg.inv(view(roll, pitch, 650)).T
    cosines = np.abs(rays @ np.transpose(directions)) / np.linalg.norm(rays, axis=1)[:, None]
    assert found.vanishing_points[0]["direction"] == "vertical" and cosines[0, 0] > 0.9997
    assert (cosines.max(0) > 0.9997).all()


def test_the_focal_length_places_a_horizon_that_no_vanishing_point_shows(detector):
    photo, exif = building(0, 14, focal=450, walls=(-90, 90)), Image.Exif()
    exif[0x8769] = {0xA405: round(450 / np.hypot(WIDTH, HEIGHT) * 43.27)}
    photo.save("known.png", exif=exif)
    true = true_heights(0, 14, 450)[0]
    assert find_horizon("known.png", detector).line.y1 == pytest.approx(true, abs=15)
    assert abs(find_horizon(photo, detector).line.y1 - true) > 40


def test_horizon_rows_and_drawings(cli):
    seascape(-6).save("sea.jpg")
    building(3, 28).save("tower.jpg")
    Image.new("RGB", (50, 50)).save("blank.jpg")
    status, (sea, tower, blank), _ = cli(
        "horizon", "sea.jpg", "tower.jpg", "blank.jpg", "--draw", "o"
    )
    assert status == 0 and (sea["kind"], sea["vanishing_points"]) == ("visible", [])
    assert sea["angle"] == pytest.approx(-6, abs=0.1) and sea["uncertainty"] < 0.3
    assert tower["kind"] == "geometric" and tower["lines"][0]["y2"] > HEIGHT
    assert (blank["lines"], blank["angle"], blank["kind"], blank["confidence"]) == (
        [],
        None,
        None,
        0,
    )
    red, _, blue = np.array(Image.open("o/tower.jpg"), int).T
    assert np.mean(blue - red > 120) > 0.01  # the verticals

    left, right = true_heights(3, 28)
    label = tower | {"lines": [{"x1": 0, "y1": left, "x2": WIDTH, "y2": right}]}
    Path("labels.jsonl").write_text(json.dumps(label))
    Path("found.jsonl").write_text(json.dumps(tower))
    assert cli("evaluate", "horizon", "found.jsonl", "--data", ".")[1][0]["auc"] > 90


def test_a_kind_can_be_forced(cli, detector):
    sea = find_horizon(seascape(4), detector, kind="geometric")
    assert sea.kind == "geometric" and sea.angle == pytest.approx(4, abs=0.1)
    building().save("wall.png")
    (row,) = cli("horizon", "wall.png", "--kind", "visible")[1]
    assert row["kind"] != "geometric" and row["confidence"] < 0.3
    with pytest.raises(SemlineError, match="kind"):
        find_horizon(seascape(4), detector, kind="true")


def test_an_open_landscape_is_not_searched_for_segments(detector):
    assert find_horizon(seascape(4), detector).gravity.evidence.segments is None


def test_the_edge_corrects_a_rough_line():
    edge = find_straight_edge(np.array(seascape(3, level=0.5)), np.array([0, 210.0, 600, 196]))
    assert edge.angle == pytest.approx(3, abs=0.05) and edge.is_crisp


@pytest.mark.parametrize("size", [(50, 20000), (20000, 50), (100, 10000)])
def test_a_line_across_a_thin_strip_is_no_horizon(size, detector, landscape):
    """The working copy of each is a few pixels across."""
    for photo in (seascape(0, *size), landscape.resize(size), building().resize(size)):
        assert abs(find_horizon(photo, detector).angle or 0) < 0.5


def test_a_long_panorama_keeps_its_horizon(detector):
    found = find_horizon(seascape(0.3, 8000, 200), detector)
    assert found.kind == "visible" and found.angle == pytest.approx(0.3, abs=0.1)


@pytest.mark.parametrize(("height", "kind"), [(0.53, "visible"), (0.8, "geometric")])
def test_a_doubtful_visible_horizon_wins_only_near_a_sure_geometric_one(height, kind):
    visible = Placement("visible", np.array([0, height, 1, height]), {}, 0.6)
    geometric = Placement("geometric", np.array([0, 0.5, 1, 0.5]), {}, 0.9)
    assert Gravity(None, None, None, [visible], geometric).horizon().kind == kind
