"""`semline evaluate lines` and `horizon`: score predictions or a model against a data set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any

from tqdm import tqdm

from semline.core.errors import SemlineError
from semline.core.files import StrPath
from semline.core.parallel import ordered_map
from semline.datasets.layouts import is_published_layout, read_split
from semline.datasets.records import Record, read_records
from semline.detection.detector import Detector
from semline.detection.results import Result
from semline.horizon.finder import find_horizon
from semline.metrics.evaluation import Pairs, count_lines, summarise_lines
from semline.metrics.horizon import horizon_scores
from semline.metrics.pairing import pair_records
from semline.reports.deep_hough import read_deep_hough
from semline.reports.sources import Source, find_sources

OF_PRIMARY_LINE = ("auc_a", "auc_top")  # Deep Hough saves its lines in no order, so it has neither


def _detect_lines(detector: Detector, image: Path) -> Result:
    return detector.detect(image)


def _detect_horizon(detector: Detector, image: Path) -> Result:
    return find_horizon(image, detector).result


@dataclass(frozen=True)
class Benchmark:
    """A split of a data set, and how predictions are paired with its labels."""

    data: Path
    split: str
    unmatched: str
    by_name: bool
    pattern: str = "*"

    @cached_property
    def labels(self) -> list[Record]:
        labels = read_split(self.data, self.split)
        if not any(fnmatch(label.image, self.pattern) for label in labels):
            matching = f" that matches {self.pattern}" if labels else ""
            raise SemlineError(f"{self.data}: has no labelled image{matching}")
        return labels

    def _held_out(self, source: Source) -> frozenset[str]:
        """The images here that a run was tested on. It may have trained on the others."""
        if source.run is None:
            return frozenset()
        labels = {label.image: label.to_row() for label in self.labels}
        if source.model and source.run.test_labels.is_file():
            # Another data set may have the same file names, but not the same lines.
            own = [label for label in read_records(source.run.test_labels) if len(label.lines)]
            if not any(labels.get(label.image) == label.to_row() for label in own):
                return frozenset()
        return frozenset(row.image for row in read_records(source.run.predictions)).intersection(
            labels
        )

    def _scored_labels(self, held_out: Sequence[frozenset[str]]) -> list[Record]:
        test_sets = {images for images in held_out if images}
        labels = [label for label in self.labels if fnmatch(label.image, self.pattern)]
        shared = [label for label in labels if all(label.image in own for own in test_sets)]
        if not shared:
            raise SemlineError("the runs were tested on different images, with none in common")
        if len(test_sets) > 1 and self.unmatched != "skip":
            raise SemlineError(
                "the runs were tested on different images. "
                f"Give --unmatched skip to compare them on the {len(shared)} that they share"
            )
        return shared

    def _run_model(
        self, model: Path, labels: list[Record], detect: Callable[[Detector, Path], Result]
    ) -> list[Record]:
        detector = Detector(model)

        def predict(label: Record) -> Record:
            return replace(detect(detector, self.data / label.image).to_record(), image=label.image)

        records = ordered_map(predict, labels, detector.threads)
        return list(tqdm(records, "Predicting", len(labels), leave=False, disable=None))

    def pair(
        self, sources: Sequence[Source], detect: Callable[[Detector, Path], Result] = _detect_lines
    ) -> list[Pairs]:
        """Each source's predictions with their labels, all for the same images."""
        held_out = [self._held_out(source) for source in sources]
        labels = self._scored_labels(held_out)
        scored = {label.image for label in labels}
        by_name = self.by_name or is_published_layout(self.data)  # there, a file's name is its id
        paired = []
        for source, tested_on in zip(sources, held_out, strict=True):
            if source.model and not (source.predictions and tested_on):
                records = self._run_model(source.model, labels, detect)
            elif source.is_deep_hough:
                records = read_deep_hough(source.path, self.labels)
            else:
                records = read_records(source.predictions or source.path)
            paired.append(
                pair_records(
                    records, self.labels, self.unmatched, by_name, lambda r: r.image in scored
                )
            )
        # Each source may have skipped other images.
        common = scored.intersection(*({label.image for _, label in own} for own in paired))
        if not common:
            raise SemlineError("the predictions are for different images, with none in common")
        return [[pair for pair in own if pair[1].image in common] for own in paired]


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
