import itertools
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import seascape
from PIL import Image, ImageSequence

from semline import BoundaryDetector, Detector, SemlineError
from semline.core.model_files import SHIPPED
from semline.core.model_header import Decoding
from semline.detection.decoding import decode
from semline.detection.edges import edge_density
from semline.geometry.lines import as_lines

BASE_INSTALL = """
import sys

class WithoutExtras:
    def find_spec(name, *_):
        if name in ("torch", "hydra", "onnx"):
            raise ModuleNotFoundError(name=name)

sys.meta_path.insert(0, WithoutExtras)
"""


@pytest.mark.parametrize("model", ["default", "accurate"])
@pytest.mark.parametrize(
    ("width", "height", "angle"), [(600, 400, 0), (400, 700, -8), (2000, 400, 2), (500, 500, 35)]
)
def test_the_horizon_is_found_in_any_shape_and_roll(model, width, height, angle):
    line = Detector(model).detect(seascape(angle, width, height)).primary
    assert line.angle == pytest.approx(angle, abs=3)
    assert (line.y1 + line.y2) / 2 == pytest.approx(0.45 * height, abs=0.03 * height)
    assert (line.x1, line.x2) == pytest.approx((0, width))


def test_grey_and_dark_photos_keep_their_line(detector):
    photo = seascape(5)
    for version in (photo.convert("L"), photo.point(lambda value: value // 6)):
        assert detector.detect(version).primary.angle == pytest.approx(5, abs=2)


@pytest.mark.parametrize("model", ["default", "accurate"])
def test_blank_pictures_and_noise_have_no_line(model):
    rng, detector = np.random.default_rng(0), Detector(model)
    pictures = [np.full((300, 400, 3), value, np.uint8) for value in (0, 128, 255)]
    pictures += [
        rng.integers(0, 256, shape, np.uint8) for shape in ((1, 1, 3), (90, 120), (900, 1200, 3))
    ]
    assert [detector.detect(picture).lines for picture in pictures] == [[]] * 6


def test_a_path_an_image_and_an_array_agree(detector, landscape):
    landscape.save("photo.png")
    results = [
        detector.detect(image).lines for image in ("photo.png", landscape, np.array(landscape))
    ]
    assert results[0] and results[0] == results[1] == results[2]
    with pytest.raises(SemlineError, match="shape"):
        detector.detect(np.zeros((3, 20, 20), np.uint8))


def test_the_threshold_trades_lines_for_certainty(landscape):
    many, few = (Detector(threshold=value).detect(landscape).lines for value in (0.02, 0.6))
    assert len(many) > len(few) and all(line.score >= 0.6 for line in few)


def test_many_photos_are_detected_lazily_and_in_order(detector):
    results = detector.detect_many(seascape(0, width, 60) for width in itertools.count(80))
    assert [result.width for result in itertools.islice(results, 6)] == list(range(80, 86))


def test_each_frame_is_read_before_its_generator_moves_on(detector):
    frames = [seascape(angle, 150, 100) for angle in range(-12, 13, 4)]
    frames[0].save("film.tif", save_all=True, append_images=frames[1:])
    expected = [detector.detect(frame).lines for frame in frames]

    def reusing(buffer):
        for frame in frames:
            buffer[:] = frame
            yield buffer

    def closing():
        for frame in frames:
            frame.save("frame.png")
            with Image.open("frame.png") as image:
                yield image

    film = ImageSequence.Iterator(Image.open("film.tif"))
    for images in (reusing(np.array(frames[0])), closing(), film, np.stack(frames)):
        assert [result.lines for result in detector.detect_many(images)] == expected


def test_one_image_or_path_is_one(detector):
    seascape(4).save("sea.png")
    for image in ("sea.png", seascape(4), np.array(seascape(4)), np.array(seascape(4))[..., 0]):
        assert [result.width for result in detector.detect_many(image)] == [600]


def test_a_pickled_detector_keeps_its_settings(landscape):
    detector = Detector(threshold=0.02, threads=1)
    copy = pickle.loads(pickle.dumps(detector))
    assert copy.threads == 1 and copy.detect(landscape) == detector.detect(landscape)
    finder, small = BoundaryDetector(), landscape.resize((64, 48))
    found = [each.detect(small).strength for each in (finder, pickle.loads(pickle.dumps(finder)))]
    assert found[0].any() and np.array_equal(*found)


def test_every_public_name_is_there_on_the_base_install():
    script = BASE_INSTALL + (
        "import semline; from semline import *;"
        "assert 'train' in dir(semline) and not hasattr(semline, 'nothing'); train([])"
    )
    message = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert "SemlineError: semline.train needs" in message


def test_of_two_duplicates_slnet_keeps_the_one_on_an_edge():
    edges = np.zeros((100, 100), bool)
    edges[52, :50] = True
    lines = as_lines([[0, y, 1, y] for y in (0.1, 0.47, 0.51, 0.8)])
    assert edge_density(lines, edges) == pytest.approx([0, 0, 0.5, 0])
    proposals = {"lines": lines, "scores": np.array([0.9, 0.8, 0.7, 0.4])}
    for rank_by, expected in (("edges", [0, 2]), ("score", [0, 1])):
        assert (
            decode(proposals, None, Decoding(0.5, 0, 0.85, rank_by), lambda _: edges)[1].tolist()
            == expected
        )


def test_a_bad_file_is_named_and_the_rest_go_on(cli):
    Path("in").mkdir()
    for name in ("a (1).JPG", "z\N{CYRILLIC SMALL LETTER YA}.jpg"):
        seascape().save(f"in/{name}", "PNG")
    Path("in/m.jpg").touch()
    Path("in/notes.txt").touch()
    status, rows, messages = cli("detect", "in", "--primary", "--draw", "drawn", "missing.jpg")
    assert status == 1 and [len(row["lines"]) for row in rows] == [1, 1]
    assert "m.jpg: the file is empty" in messages and "missing.jpg: No such file" in messages
    red, green, _ = np.array(Image.open("drawn/a (1).jpg")).astype(int).T
    assert (red - green > 30).any(1).all()


def test_the_base_install_detects_and_names_the_missing_extra():
    seascape(4).save("sea.jpg")
    without_torch = BASE_INSTALL + "import runpy; runpy.run_module('semline')"

    def run(*arguments):
        return subprocess.run(
            [sys.executable, "-c", without_torch, *arguments], capture_output=True, text=True
        )

    for command in (["detect"], ["level", "--out", "a"], ["simplify", "--out", "b"]):
        assert run(*command, "sea.jpg").returncode == 0
    for command in (["train"], ["export", "run", "--out", "a.onnx"]):
        message = run(*command).stderr
        assert '".[train]"' in message and "Traceback" not in message


def test_the_default_model_keeps_to_its_size():
    assert (SHIPPED / "default.onnx").stat().st_size <= 20e6
