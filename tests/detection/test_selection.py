from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest
from conftest import ROOT, seascape

from semline import Detector, SemlineError
from semline.core.model_header import Decoding
from semline.detection.decoding import decode
from semline.detection.selection import heaviest_clique
from semline.training.config.composing import compose_config

HARMONY = Decoding(0.3, 0.15, 0.88, "score", calibration=(1, 0), selection="harmony")


def chosen(heights, scores, decoding=HARMONY):
    lines = np.array([[0, height, 1, height] for height in heights])
    return decode({"lines": lines, "scores": np.array(scores)}, None, decoding)[1].tolist()


def test_the_heaviest_clique_is_not_the_greedy_one():
    harmony = [[0, 0.9, 0.5, 0.5], [0, 0, 0.1, 0.1], [0, 0, 0, 0.5], [0, 0, 0, 0]]
    assert heaviest_clique(harmony, 0.3) == [0, 2, 3]
    assert heaviest_clique(harmony, 0.6) == [0, 1]
    assert heaviest_clique(harmony, 0.9) == [0]


def test_a_sure_pair_stays_and_a_faint_line_goes():
    assert chosen([0.7, 0.4, 0.15], [0.9, 0.95, 0.06]) == [1, 0]


def test_duplicates_are_never_kept_together():
    assert chosen([0.5, 0.51], [0.95, 0.9], replace(HARMONY, threshold=0.01)) == [0]


def test_faint_lines_need_a_primary_one():
    assert chosen([0.3, 0.7], [0.12, 0.1]) == []
    assert chosen([0.3, 0.7], [0.2, 0.1]) == [0]


def test_a_model_file_keeps_its_selection_until_a_user_gives_a_threshold(detector):
    graph, header = onnx.load(detector.path), detector.model.header
    header = replace(header, decoding=replace(header.decoding, selection="harmony", threshold=0.3))
    onnx.helper.set_model_props(graph, header.to_metadata())
    onnx.save(graph, Path("harmony.onnx"))
    ours, photo = Detector("harmony.onnx"), seascape(5)
    assert (detector.decoding.selection, ours.decoding.selection) == ("threshold", "harmony")
    assert ours.detect(photo).primary == detector.detect(photo).primary
    faint = [Detector(model, threshold=0).detect(photo) for model in ("harmony.onnx", "default")]
    assert faint[0].lines == faint[1].lines


def test_harmony_is_a_training_setting_that_needs_chances(monkeypatch):
    monkeypatch.chdir(ROOT)
    words = ["model=gridnet", "decoding.selection=harmony"]
    assert compose_config([*words, "decoding.calibration=fit"]).decoding.selection == "harmony"
    with pytest.raises(SemlineError, match="needs a calibration"):
        compose_config(words)
