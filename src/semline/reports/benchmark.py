"""Pair the labels of a data set with the lines of several sources, on the same images."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from tqdm import tqdm

from semline.core.errors import SemlineError
from semline.core.parallel import ordered_map
from semline.datasets.layouts import is_published_layout, read_split
from semline.datasets.records import Record, read_records
from semline.detection.detector import Detector
from semline.detection.results import Result
from semline.metrics.evaluation import Pairs
from semline.metrics.pairing import pair_records
from semline.reports.deep_hough import read_deep_hough
from semline.reports.sources import Source

Detect = Callable[[Detector, Path], Result]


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
        tested_on = frozenset(row.image for row in read_records(source.run.predictions))
        return tested_on.intersection(labels)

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

    def _run_model(self, model: Path, labels: list[Record], detect: Detect) -> list[Record]:
        detector = Detector(model)

        def predict(label: Record) -> Record:
            return replace(detect(detector, self.data / label.image).to_record(), image=label.image)

        records = ordered_map(predict, labels, detector.threads)
        return list(tqdm(records, "Predicting", len(labels), leave=False, disable=None))

    def pair(self, sources: Sequence[Source], detect: Detect = Detector.detect) -> list[Pairs]:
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
