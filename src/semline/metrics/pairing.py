"""Pair predictions with labels: by path, or by as much of a path as both of them give."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath

from semline.core.errors import SemlineError, check_choice
from semline.datasets.records import Record, check_shape
from semline.geometry.lines import as_lines

UNMATCHED = ("stop", "skip", "miss")
Parts = tuple[str, ...]


def _exact(image: str) -> Parts:
    return PurePosixPath(image).parts


def _folded(image: str) -> Parts:
    return _exact(unicodedata.normalize("NFC", image).casefold())


def _name(image: str) -> Parts:
    return _folded(image)[-1:]


def _ends(parts: Parts) -> list[Parts]:
    """The path, and each end of it down to the file's name."""
    return [parts[start:] for start in range(len(parts))]


def _match(
    predictions: list[Record], labels: list[Record], parts_of: Callable[[str], Parts]
) -> dict[str, Record]:
    """By the label's image, the prediction whose path ends in the label's, or the reverse."""
    by_path: dict[Parts, list[Record]] = defaultdict(list)
    by_end: dict[Parts, list[Record]] = defaultdict(list)
    for label in labels:
        by_path[parts_of(label.image)].append(label)
        for end in _ends(parts_of(label.image)):
            by_end[end].append(label)
    claims: dict[str, list[Record]] = defaultdict(list)
    for prediction in predictions:
        parts = parts_of(prediction.image)
        within = next((by_path[end] for end in _ends(parts) if end in by_path), None)
        found = within or by_end.get(parts, [])
        if len(found) > 1:
            raise SemlineError(f"{prediction.image} could be {found[0].image} or {found[1].image}")
        if found:
            claims[found[0].image].append(prediction)
    matched = {}
    for image, candidates in claims.items():
        exact = [each for each in candidates if parts_of(each.image) == parts_of(image)]
        matched[image], *others = exact or candidates
        if others:
            both = f"{matched[image].image}, {others[0].image}"
            raise SemlineError(f"{image} has two predictions: {both}")
    return matched


def _primary_first(prediction: Record) -> Record:
    """A row of labels may be scored too, and marks its primary line wherever that stands."""
    if not prediction.primary:
        return prediction
    others = [index for index in range(len(prediction.lines)) if index != prediction.primary]
    order = [prediction.primary, *others]
    return replace(prediction, lines=prediction.lines[order], primary=0, scores=None)


def pair_records(
    predictions: list[Record],
    labels: list[Record],
    unmatched: str = "stop",
    by_name: bool = False,
    is_scored: Callable[[Record], bool] = lambda _: True,
) -> list[tuple[Record, Record]]:
    """A prediction for each label that `is_scored`.

    unmatched: for a label without one, "stop", "skip" it, or count its lines as a "miss".
    by_name: also pair equal file names in different folders.
    """
    check_choice("unmatched", unmatched, UNMATCHED)
    matched: dict[str, Record] = {}
    for parts_of in (_exact, _folded, _name) if by_name else (_exact, _folded):
        taken = {id(prediction) for prediction in matched.values()}
        spare = [prediction for prediction in predictions if id(prediction) not in taken]
        unpaired = [label for label in labels if label.image not in matched]
        matched |= _match(spare, unpaired, parts_of)

    labels = list(filter(is_scored, labels))
    missing = [label for label in labels if label.image not in matched]
    if missing and (unmatched == "stop" or len(missing) == len(labels)):
        advice = "Give --unmatched skip to leave them out, or --unmatched miss to score them as 0."
        if len(missing) == len(labels):
            advice = "Are the predictions for this data set and split?"
        namesakes = (record for record in spare if _name(record.image) == _name(missing[0].image))
        if namesake := next(namesakes, None):
            advice += f" If {namesake.image} is that image, give --by-name."
        raise SemlineError(
            f"{len(missing)} of the {len(labels)} labelled images have no prediction, "
            f"such as {missing[0].image}. {advice}"
        )
    pairs = []
    for label in labels:
        if prediction := matched.get(label.image):
            size = prediction.width, prediction.height
            check_shape(Path(prediction.image), size, (label.width, label.height))
            pairs.append((_primary_first(prediction), label))
        elif unmatched == "miss":
            pairs.append((replace(label, lines=as_lines([]), primary=None, scores=None), label))
    return pairs
