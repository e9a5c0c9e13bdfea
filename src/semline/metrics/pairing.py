"""Pair predictions with labels: by path, or by as much of the path's end as is unique."""

from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

from semline.base.errors import SemlineError
from semline.datasets.records import Record
from semline.geometry.lines import as_lines


def _shared_parts(first: str, second: str) -> int:
    """How many names two paths share, from the file's upwards."""
    pairs = list(
        zip(PurePosixPath(first).parts[::-1], PurePosixPath(second).parts[::-1], strict=False)
    )
    return next((i for i, (a, b) in enumerate(pairs) if a != b), len(pairs))


def _closest(image: str, namesakes: list[Record]) -> list[Record]:
    def closeness(other: Record) -> tuple[int, bool]:
        shared = _shared_parts(image, other.image)
        return shared, shared == len(PurePosixPath(other.image).parts)

    best = max(map(closeness, namesakes))
    return [record for record in namesakes if closeness(record) == best]


def pair_records(predictions: list[Record], labels: list[Record]) -> list[tuple[Record, Record]]:
    """A prediction for each label. An image that has none gets an empty one, and still counts."""
    by_name: dict[str, list[Record]] = defaultdict(list)
    for label in labels:
        by_name[PurePosixPath(label.image).name].append(label)
    claims: dict[str, list[Record]] = defaultdict(list)
    for prediction in predictions:
        if namesakes := by_name.get(PurePosixPath(prediction.image).name):
            label, *others = _closest(prediction.image, namesakes)
            if others:
                raise SemlineError(
                    f"{prediction.image} could be {label.image} or {others[0].image}"
                )
            claims[label.image].append(prediction)
    if not claims:
        raise SemlineError("no prediction is for an image of this data set and split")
    pairs = []
    for label in labels:
        empty = replace(label, lines=as_lines([]), primary=None, scores=None)
        prediction, *others = _closest(label.image, claims.get(label.image, [empty]))
        if others:
            raise SemlineError(
                f"{label.image} has two predictions: {prediction.image}, {others[0].image}"
            )
        pairs.append((prediction, label))
    return pairs
