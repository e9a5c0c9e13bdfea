"""`semline evaluate lines` and `horizon`: score predictions or a model against a data set."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from semline.core.errors import SemlineError
from semline.core.files import StrPath
from semline.detection.detector import Detector
from semline.detection.results import Result
from semline.horizon.finder import find_horizon
from semline.metrics.evaluation import count_lines, summarise_lines
from semline.metrics.horizon import horizon_scores
from semline.reports.benchmark import Benchmark
from semline.reports.deep_hough import OF_PRIMARY_LINE
from semline.reports.sources import Source, find_sources


def _detect_horizon(detector: Detector, image: Path) -> Result:
    return find_horizon(image, detector).result


def _one_source(name: StrPath) -> Source:
    source, *others = find_sources(name)
    if others:
        raise SemlineError(f"{name}: is {len(others) + 1} runs; name one, or use `semline compare`")
    return source


def evaluate_lines(
    predictions: StrPath,
    data: StrPath,
    split: str = "test",
    *,
    unmatched: str = "stop",
    by_name: bool = False,
) -> dict[str, Any]:
    """Line scores from 0 to 100. `auc_a` is None where no line is known to be primary.

    predictions: a JSON Lines file, a folder of Deep Hough's .npy files, a run, or any model.
        On its own data set, a run is scored on its test images alone.
    unmatched: for a labelled image with no prediction, "stop", "skip" it, or count it as a "miss".
    by_name: also pair equal file names in different folders.
    """
    source = _one_source(predictions)
    (pairs,) = Benchmark(Path(data), split, unmatched, by_name).pair([source])
    summary = summarise_lines(pairs, count_lines(pairs))
    for metric in OF_PRIMARY_LINE if source.is_deep_hough else ():
        summary[metric] = None
        summary["intervals"].pop(metric, None)
    return summary


def evaluate_horizon(
    predictions: StrPath,
    data: StrPath,
    split: str = "test",
    images: str = "*",
    *,
    unmatched: str = "stop",
    by_name: bool = False,
) -> dict[str, Any]:
    """Horizon AUC from 0 to 100 and the median angle error, beside those of the centre line.

    A run or a model is scored by what `find_horizon` finds with it, and predictions by their
    first line. `images` is a pattern that limits the scoring. See `evaluate_lines` for the rest.
    """
    source = _one_source(predictions)
    if source.model:
        source = replace(source, predictions=None)
    elif source.run and source.path.is_dir():
        raise SemlineError(
            f"{source.path}: its weights are not here. "
            f"To score its primary lines as horizons, give {source.predictions}"
        )
    benchmark = Benchmark(Path(data), split, unmatched, by_name, images)
    (pairs,) = benchmark.pair([source], _detect_horizon)
    if source.is_deep_hough and any(len(prediction.lines) > 1 for prediction, _ in pairs):
        raise SemlineError(f"{source.path}: does not say which of an image's lines is the horizon")
    return horizon_scores(pairs)
