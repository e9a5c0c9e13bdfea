"""Score `horizon` and `level` with a model, on the tuning photos or on the test photos."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from semline.core.errors import check_choice
from semline.core.files import read_json, write_json
from semline.detection.detector import Detector
from semline.horizon.fusion import Weights
from semline.horizon.gravity import estimate_gravity
from semline.horizon.labelled_photos import LabelledPhoto, Sample, measure, read_scenes, tilted
from semline.levelling.tilt import careful_tilt, primary_tilt
from semline.metrics.horizon import CLOSE_GAP, horizon_auc, horizon_gap

# Each trial's scenes, the range of their tilts in degrees, and how often each photo is tilted.
_TRIALS = {
    "streets": (("york", "eurasian"), (1.5, 8), 3),
    "rooms": (("rooms",), (1.5, 8), 3),
    "water": (("water",), (0.8, 2), 4),
    "landscapes": (("water", "land"), (2, 10), 3),
    "drone": (("uav",), (2, 15), 3),
    "everyday": (("everyday",), (2, 10), 1),
}
_LABELLED = ("york", "eurasian", "uav")
_ORDINARY = ("bsds500_test", "everyday", "rooms")
_LEVEL, _HARM = 1, 2  # degrees
_CONFIDENCES = (0, 0.5, 0.8, 0.9, 1)
_JPEG_QUALITY = 88


def _percent(flags: Any) -> float:
    return round(100 * float(np.mean(flags)), 1)


def _horizon_scores(samples: list[Sample], weights: Weights) -> dict[str, Any]:
    gaps, roll_errors, is_visible = [], [], []
    for sample in samples:
        gravity = estimate_gravity(sample.evidence, weights)
        found = gravity.horizon()
        gaps.append(horizon_gap(found.ends if found else None, sample.horizon))
        roll_errors.append(abs(gravity.posterior.roll - sample.roll))
        is_visible.append(found is not None and found.kind == "visible")
    return {
        "photos": len(samples),
        "auc": horizon_auc(gaps),
        "median_roll_error": round(float(np.median(roll_errors)), 2),
        "visible_percent": _percent(is_visible),
    }


def _calibration(samples: list[Sample], weights: Weights) -> list[dict[str, Any]]:
    """How often the horizon is close to the true one, for each range of confidence."""
    bins: dict[int, list[bool]] = {}
    for sample in samples:
        found = estimate_gravity(sample.evidence, weights).horizon()
        index = int(np.digitize(found.confidence if found else 0, _CONFIDENCES[1:-1]))
        is_close = found is not None and horizon_gap(found.ends, sample.horizon) < CLOSE_GAP
        bins.setdefault(index, []).append(is_close)
    return [
        {
            "confidence": _CONFIDENCES[index : index + 2],
            "photos": len(bins[index]),
            "close_percent": _percent(bins[index]),
        }
        for index in sorted(bins)
    ]


def _tilted_copies(
    photos: list[LabelledPhoto], tilts: tuple[float, float], count: int
) -> Iterator[LabelledPhoto]:
    rng = np.random.default_rng(1)
    for photo in photos:
        rolls = rng.uniform(*tilts, count) * rng.choice([-1, 1], count)
        yield from tilted(photo, rolls, np.full(count, _JPEG_QUALITY))


def _levelling_scores(samples: list[Sample], weights: Weights) -> dict[str, Any]:
    gravities = [estimate_gravity(sample.evidence, weights) for sample in samples]
    rolls = np.array([sample.roll for sample in samples])
    errors = np.abs(rolls - [gravity.posterior.roll for gravity in gravities])
    uncertainties = [gravity.posterior.uncertainty for gravity in gravities]
    turns = [careful_tilt(gravity).angle for gravity in gravities]
    residuals = np.abs(rolls - turns)
    primary_residuals = np.abs(rolls - [primary_tilt(gravity).angle for gravity in gravities])
    is_worse = residuals > np.abs(rolls)
    return {
        "tilted": len(samples),
        "left_level_percent": _percent(residuals <= _LEVEL),
        "made_worse_percent": _percent(is_worse),
        "suggested_level_percent": _percent(errors <= _LEVEL),
        "within_uncertainty_percent": _percent(errors <= uncertainties),
        "primary_left_level_percent": _percent(primary_residuals <= _LEVEL),
        "primary_made_worse_percent": _percent(primary_residuals > np.abs(rolls)),
        "made_worse": [
            f"{samples[i].name} tilted by {rolls[i]:.1f}, turned by {turns[i]:.1f}"
            for i in np.flatnonzero(is_worse)
        ],
    }


def _ordinary_scores(samples: list[Sample], weights: Weights) -> dict[str, Any]:
    gravities = [estimate_gravity(sample.evidence, weights) for sample in samples]
    tilts = [careful_tilt(gravity) for gravity in gravities]
    turns = np.abs([tilt.angle for tilt in tilts])
    primary_turns = np.abs([primary_tilt(gravity).angle for gravity in gravities])
    return {
        "photos": len(samples),
        "turned_percent": _percent(turns > 0),
        "unsure_percent": _percent([tilt.unsure for tilt in tilts]),
        "turned_far_percent": _percent(turns > _HARM),
        "primary_turned_far_percent": _percent(primary_turns > _HARM),
        "turned_far": [samples[i].name for i in np.flatnonzero(turns > _HARM)],
    }


def score_levelling(
    model: Path, gravity: Path, data: Path, splits: Path, water: Path, split: str, out: Path
) -> None:
    """`gravity` holds the fitted weights, and `split` is "tuning" or "test"."""
    check_choice("split", split, ("tuning", "test"))
    detector, weights = Detector(model), read_json(gravity)
    scenes = read_scenes(data, splits, water, tuning=split == "tuning")
    labelled = {name: measure(scenes[name], detector) for name in _LABELLED if name in scenes}
    ordinary = {name: measure(scenes[name], detector) for name in _ORDINARY if name in scenes}
    trials = {}
    for name, (kinds, tilts, count) in _TRIALS.items():
        photos = [photo for kind in kinds for photo in scenes.get(kind, [])]
        trials[name] = measure(_tilted_copies(photos, tilts, count), detector)
    all_labelled = [sample for samples in labelled.values() for sample in samples]
    figures = {
        "horizon": {name: _horizon_scores(labelled[name], weights) for name in labelled},
        "calibration": _calibration(all_labelled, weights),
        "levelling": {name: _levelling_scores(trials[name], weights) for name in trials},
        "ordinary": {name: _ordinary_scores(ordinary[name], weights) for name in ordinary},
    }
    write_json(out, figures)
