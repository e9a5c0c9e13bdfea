"""Score `horizon` and `level` with a model, on the tuning photos or on the test photos."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from semline.core.arrays import Array
from semline.core.files import write_json
from semline.core.parallel import ordered_map
from semline.detection.detector import Detector
from semline.horizon.finder import find_horizon
from semline.horizon.gravity import Gravity
from semline.horizon.tilted_photos import RESULTS, Shot, read_scenes, tilted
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


@dataclass(frozen=True)
class Trial:
    name: str
    roll: float
    horizon: Array | None
    gravity: Gravity


def _percent(flags: Any) -> float:
    return round(100 * float(np.mean(flags)), 1)


def _run(shots: Iterable[Shot], detector: Detector) -> list[Trial]:
    def trial(shot: Shot) -> Trial:
        return Trial(shot.name, shot.roll, shot.horizon, find_horizon(shot.image, detector).gravity)

    return list(ordered_map(trial, shots, detector.threads))


def _gap(gravity: Gravity, true: Array | None) -> float:
    found = gravity.horizon()
    return horizon_gap(found.ends if found else None, true)


def _horizon_scores(trials: list[Trial]) -> dict[str, Any]:
    found = [trial.gravity.horizon() for trial in trials]
    errors = [abs(trial.gravity.belief.roll - trial.roll) for trial in trials]
    return {
        "photos": len(trials),
        "auc": horizon_auc([_gap(trial.gravity, trial.horizon) for trial in trials]),
        "median_roll_error": round(float(np.median(errors)), 2),
        "visible_percent": _percent([f is not None and f.kind == "visible" for f in found]),
    }


def _calibration(trials: list[Trial]) -> list[dict[str, Any]]:
    found = [trial.gravity.horizon() for trial in trials]
    confidences = np.array([f.confidence if f else 0 for f in found])
    is_close = np.array([_gap(trial.gravity, trial.horizon) for trial in trials]) < CLOSE_GAP
    groups = np.digitize(confidences, _CONFIDENCES[1:-1])
    return [
        {
            "confidence": _CONFIDENCES[group : group + 2],
            "photos": int(np.sum(groups == group)),
            "close_percent": _percent(is_close[groups == group]),
        }
        for group in np.unique(groups)
    ]


def _tilted_copies(shots: list[Shot], tilts: tuple[float, float], count: int) -> Iterator[Shot]:
    rng = np.random.default_rng(1)
    for shot in shots:
        rolls = rng.uniform(*tilts, count) * rng.choice([-1, 1], count)
        yield from tilted(shot, rolls, np.full(count, _JPEG_QUALITY))


def _levelling_scores(trials: list[Trial]) -> dict[str, Any]:
    rolls = np.array([trial.roll for trial in trials])
    removed = np.array([careful_tilt(trial.gravity).angle for trial in trials])
    by_primary = np.array([primary_tilt(trial.gravity).angle for trial in trials])
    errors = np.abs([trial.gravity.belief.roll for trial in trials] - rolls)
    is_worse = np.abs(rolls - removed) > np.abs(rolls)
    return {
        "tilted": len(trials),
        "left_level_percent": _percent(np.abs(rolls - removed) <= _LEVEL),
        "made_worse_percent": _percent(is_worse),
        "suggested_level_percent": _percent(errors <= _LEVEL),
        "within_uncertainty_percent": _percent(
            errors <= [trial.gravity.belief.uncertainty for trial in trials]
        ),
        "primary_left_level_percent": _percent(np.abs(rolls - by_primary) <= _LEVEL),
        "primary_made_worse_percent": _percent(np.abs(rolls - by_primary) > np.abs(rolls)),
        "made_worse": [
            f"{trials[i].name} tilted by {rolls[i]:.1f}, turned by {removed[i]:.1f}"
            for i in np.flatnonzero(is_worse)
        ],
    }


def _ordinary_scores(trials: list[Trial]) -> dict[str, Any]:
    gravities = [trial.gravity for trial in trials]
    turns = np.abs([careful_tilt(gravity).angle for gravity in gravities])
    by_primary = np.abs([primary_tilt(gravity).angle for gravity in gravities])
    return {
        "photos": len(turns),
        "turned_percent": _percent(turns > 0),
        "unsure_percent": _percent([careful_tilt(gravity).unsure for gravity in gravities]),
        "turned_far_percent": _percent(turns > _HARM),
        "primary_turned_far_percent": _percent(by_primary > _HARM),
        "turned_far": [trials[i].name for i in np.flatnonzero(turns > _HARM)],
    }


def score_levelling(model: str, split: str) -> None:
    detector, scenes = Detector(model), read_scenes(tuning=split == "tuning")
    labelled = [name for name in _LABELLED if name in scenes]
    ordinary = [name for name in _ORDINARY if name in scenes]
    taken = {name: _run(scenes[name], detector) for name in labelled + ordinary}
    levelling = {}
    for name, (kinds, tilts, count) in _TRIALS.items():
        shots = [shot for kind in kinds for shot in scenes.get(kind, [])]
        levelling[name] = _levelling_scores(_run(_tilted_copies(shots, tilts, count), detector))
    figures = {
        "horizon": {name: _horizon_scores(taken[name]) for name in labelled},
        "calibration": _calibration([trial for name in labelled for trial in taken[name]]),
        "levelling": levelling,
        "ordinary": {name: _ordinary_scores(taken[name]) for name in ordinary},
    }
    write_json(RESULTS / f"{Path(model).stem}-{split}.json", figures)
