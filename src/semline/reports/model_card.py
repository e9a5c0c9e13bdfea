"""Measure what the model card says of the shipped detectors, beyond SEL's own scores."""

import heapq
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from semline.core.files import write_bytes, write_json
from semline.datasets.photo_sets import PHOTO_SETS
from semline.datasets.records import Record, read_records
from semline.detection.detector import Detector
from semline.detection.results import Result
from semline.geometry.lines import QUARTER_TURN, transform
from semline.metrics.evaluation import count_lines, rounded_scores
from semline.metrics.reliability import calibration_error, is_marked, reliability, scores_and_marks
from semline.photos.drawing import to_jpeg
from semline.photos.reading import read_picture
from semline.reports.figures import reliability_plot
from semline.training.run import Run

_FAINT = 0.03
_SIDE = 800  # pixels of the turned copies
_CENTRAL = 0.15  # of the width
_TILE, _COLUMNS = 256, 8


def _faint_lines(run: Run, labels: list[Record]) -> dict[str, Any]:
    detector = Detector(run.exported, threshold=_FAINT)
    found = [r.to_record() for r in detector.detect_many(run.data / true.image for true in labels)]
    pairs = list(zip(found, labels, strict=True))
    table = reliability(*scores_and_marks(pairs))
    return {
        "auc_r": rounded_scores(count_lines(pairs).sum(0))["auc_r"],
        "calibration_error": calibration_error(table) if table else None,
        "reliability": table,
    }


def _turned(run: Run, labels: list[Record], turns: int) -> dict[str, float]:
    """How many labelled lines are found on photos that lie on their side, or for 0, upright."""
    photos = (np.rot90(read_picture(run.data / r.image, _SIDE).pixels, turns) for r in labels)
    back = np.linalg.matrix_power(QUARTER_TURN, -turns)
    pairs, count = [], 0
    for result, true in zip(Detector(run.exported).detect_many(photos), labels, strict=True):
        lines = transform(result.to_record().unit_lines, back)
        count += is_marked(lines, true.unit_lines).sum()
        pairs.append((replace(true, lines=lines, width=1, height=1), true))
    found = 100 * float(count) / sum(len(true.lines) for true in labels)
    return {"found": round(found, 1), "auc_r": rounded_scores(count_lines(pairs).sum(0))["auc_r"]}


def _axis_score(result: Result) -> float:
    found = result.to_record()
    is_central = np.abs(found.unit_lines[:, ::2] - 0.5).max(1, initial=0) < _CENTRAL
    return float(found.weights[is_central].max(initial=0))


def _symmetrical_scenes(runs: list[Run]) -> bytes:
    """For each model, a row of the test photos in which it is surest of an upright axis."""
    photos = [p for name, splits in PHOTO_SETS.items() for p in splits(Path("data", name))["test"]]
    sheet = Image.new("RGB", (_COLUMNS * _TILE, len(runs) * _TILE))
    for row, run in enumerate(runs):
        results = Detector(run.exported).detect_many(photos)
        for column, result in enumerate(heapq.nlargest(_COLUMNS, results, _axis_score)):
            sheet.paste(result.draw(_TILE), (column * _TILE, row * _TILE))
    return to_jpeg(sheet)


def model_card() -> None:
    card: dict[str, Any] = {}
    runs = [Run.of_variant(name) for name in ("default", "accurate")]
    for run in runs:
        for split in ("val", "test"):
            if labels := read_records(run.split(split)):
                card.setdefault(run.name, {})[split] = {
                    "upright": _turned(run, labels, 0),
                    "anticlockwise": _turned(run, labels, 1),
                    "clockwise": _turned(run, labels, -1),
                    f"above_{_FAINT}": _faint_lines(run, labels),
                }
    write_json(Path("results/models/card.json"), card)
    tables = {
        name: splits["test"][f"above_{_FAINT}"]["reliability"] for name, splits in card.items()
    }
    write_bytes(Path("docs/images/reliability.png"), reliability_plot(tables))
    write_bytes(Path("runs/default/symmetry.jpg"), _symmetrical_scenes(runs))
