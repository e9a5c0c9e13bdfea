"""What the shipped detectors promise. The floors leave room for other processors' arithmetic."""

import subprocess
import sys

import numpy as np
import pytest
from conftest import seascape
from PIL import Image

from semline import Detector
from semline.core.model_files import SHIPPED
from semline.core.onnx_sessions import providers_for
from semline.datasets.layouts import read_split
from semline.geometry.lines import QUARTER_TURN, as_lines, transform
from semline.metrics.evaluation import count_lines, rounded_scores
from semline.metrics.reliability import (
    calibration_error,
    fit_calibration,
    is_marked,
    reliability,
    scores_and_marks,
)
from semline.photos.reading import read_picture

FLOORS = {
    "default": {"auc_a": 94, "auc_f": 84.5, "hiou": 80.8, "ea_f": 80.3},
    "accurate": {"auc_a": 94, "auc_f": 85.4, "hiou": 82.3, "ea_f": 81.8},
}
both_models = pytest.mark.parametrize("model", FLOORS)


@both_models
def test_scores_on_sel_and_that_they_are_chances(model, shared):
    root, detector = shared / "data/sel", Detector(model)
    decodings = [detector.decoding, Detector(model, threshold=0.03).decoding]
    labels = read_split(root, "test")
    results = [detector.decode_each(root / true.image, decodings) for true in labels]
    usual, faint = (
        [(own[i].to_record(), true) for own, true in zip(results, labels, strict=True)]
        for i in (0, 1)
    )
    scores = rounded_scores(count_lines(usual).sum(0))
    assert {name: scores[name] for name, low in FLOORS[model].items() if scores[name] < low} == {}
    assert rounded_scores(count_lines(faint).sum(0))["auc_r"] > 90
    assert calibration_error(reliability(*scores_and_marks(faint))) < 0.07


@both_models
def test_photos_on_their_side_keep_their_lines(model, shared):
    root, detector, found = shared / "data/sel", Detector(model), []
    for true in read_split(root, "test"):
        result = detector.detect(np.rot90(read_picture(root / true.image, 560).pixels))
        found += [
            *is_marked(transform(true.unit_lines, QUARTER_TURN), result.to_record().unit_lines)
        ]
    assert np.mean(found) > 0.7


@both_models
@pytest.mark.parametrize(("name", "x"), [("basilica-axis", 0.487), ("sideways-sea", 0.375)])
def test_vertical_lines_of_real_photos_are_found(model, name, x, shared):
    result = Detector(model).detect(shared / f"cases/vertical-line-missed/{name}.jpg")
    assert is_marked(result.to_record().unit_lines, as_lines([x, 0, x, 1])).any()


@both_models
def test_a_real_photo_has_an_axis_only_when_it_is_mirrored(model, landscape):
    half, detector = np.array(landscape)[:, :330], Detector(model)
    photos = (landscape, np.hstack([half, half[:, :30:-1]]))
    plain, mirrored = (detector.detect(photo).to_record().unit_lines for photo in photos)
    axis = as_lines([0.525, 0, 0.525, 1])
    assert is_marked(mirrored, axis).any() and not is_marked(plain, axis).any()


@pytest.mark.parametrize(
    ("width", "height", "angle"),
    [(2400, 1600, 1.3), (400, 700, -8), (2000, 400, 2), (900, 900, 35)],
)
@pytest.mark.parametrize("turns", [0, 1])
def test_a_snapped_line_follows_its_edge_to_a_tenth_of_a_degree(width, height, angle, turns):
    photo = np.rot90(np.array(seascape(angle, width, height)), turns)
    for detector in (Detector("accurate"), Detector(snap=True)):
        line = detector.detect(photo).primary
        assert (line.angle - angle + 45) % 90 - 45 == pytest.approx(0, abs=0.1)
        middle = (line.x1 + line.x2) / 2 if turns else (line.y1 + line.y2) / 2
        assert middle == pytest.approx(0.45 * height, abs=max(width, height) / 1000)


def test_a_ragged_edge_does_not_move_a_line(cli):
    pixels, rng = np.array(seascape()), np.random.default_rng(0)
    shifts = np.repeat(rng.integers(-7, 8, 50), 12)
    ragged = np.take_along_axis(pixels, (np.arange(20, 380)[:, None] + shifts)[..., None], 0)
    Image.fromarray(ragged).resize((500, 300)).save("ragged.png")
    seascape(3, 500, 300).save("straight.png")
    free, snapped = (cli("detect", ".", option)[1] for option in ("--no-snap", "--snap"))
    assert free[0]["lines"] and free[0] == snapped[0] and free[1] != snapped[1]


def test_calibration_recovers_the_chances_behind_distorted_scores():
    rng = np.random.default_rng(0)
    logits = rng.normal(-1, 1.5, 20000)
    marked = rng.random(len(logits)) < 1 / (1 + np.exp(-1.5 * logits - 0.8))
    scores = 1 / (1 + np.exp(-logits))
    assert fit_calibration(scores, marked) == pytest.approx((1.5, 0.8), abs=0.06)
    assert calibration_error(reliability(scores, marked)) > 0.05
    assert fit_calibration(np.empty(0), np.empty(0, bool)) == (1, 0)
    twice = as_lines([[0, 0.5, 1, 0.5], [0, 0.51, 1, 0.51]])
    assert is_marked(twice, twice[1:]).tolist() == [True, False]


def test_plain_onnxruntime_opens_the_shipped_files_without_a_word():
    script = "import sys, onnxruntime; [onnxruntime.InferenceSession(f) for f in sys.argv[1:]]"
    files = [SHIPPED / f"{model}.onnx" for model in FLOORS]
    done = subprocess.run([sys.executable, "-c", script, *files], capture_output=True, text=True)
    assert done.returncode == 0 and "graph.cc" not in done.stderr


def test_only_a_graph_without_eight_bit_products_goes_to_a_gpu():
    available = ["TensorrtExecutionProvider", "CUDAExecutionProvider", "CPUExecutionProvider"]
    assert providers_for(SHIPPED / "default.onnx", available) == ["CPUExecutionProvider"]
    assert providers_for(b"Conv MatMul", available) == available[1:]
