"""Score the rows of `semline regions` on MSRC, judging each name through WordNet."""

import json
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from scipy import ndimage

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.core.files import StrPath, read_text
from semline.regions.msrc import CLASSES, read_msrc, read_numbers
from semline.regions.vocabulary import SHIPPED_VOCABULARY, Vocabulary
from semline.wordnet.lineage import Parents, lineage

_VERDICTS = ("right", "vague", "wrong")
_SMALLEST = 0.04  # of the image; a smaller true region is not judged
_Concepts = dict[int, str | None]  # by region id


def _read_predictions(path: Path, known: Parents) -> dict[str, tuple[Path, _Concepts]]:
    """By image stem, the map of ids and their concepts."""
    predictions = {}
    for number, text in enumerate(read_text(path).splitlines(), 1):
        if not text.strip():
            continue
        try:
            row = json.loads(text)
            stem, ids = PureWindowsPath(row["image"]).stem, Path(row["output"])
            concepts = {int(region["id"]): region["concept"] for region in row["regions"]}
            unknown = set(concepts.values()) - {None, *known}
        except (KeyError, TypeError, ValueError) as error:
            raise SemlineError(f"{path}, row {number}: not a row of `semline regions`") from error
        if unknown:
            raise SemlineError(f"{path}, row {number}: {unknown.pop()} is not in the vocabulary")
        if stem in predictions:
            raise SemlineError(f"{path}, row {number}: a second row for {stem}")
        predictions[stem] = ids, concepts
    return predictions


def _covering_concepts(
    classes: Array, ids: Array, concepts: _Concepts
) -> Iterator[tuple[int, str | None]]:
    """The class of each large true region, and the concept that covers most of it.

    classes, ids: [H, W]. A true region is a connected part of a class other than 0.
    """
    for number in np.unique(classes[classes > 0]).tolist():
        parts, _ = ndimage.label(classes == number, np.ones((3, 3)))
        areas = np.bincount(parts.ravel())[1:] / parts.size
        for part in np.flatnonzero(areas >= _SMALLEST) + 1:
            regions, sizes = np.unique(ids[parts == part], return_counts=True)
            cover = Counter[str | None]()
            for region, size in zip(regions.tolist(), sizes, strict=True):
                cover[concepts.get(region)] += size
            yield number, max(cover, key=cover.__getitem__)


def _verdict(concept: str | None, senses: Collection[str], parents: Parents) -> str:
    """Right for one of a class's senses or a descendant; vague for an ancestor or no name."""
    if concept is None:
        return "vague"
    if any(sense in lineage(concept, parents) for sense in senses):
        return "right"
    return "vague" if any(concept in lineage(sense, parents) for sense in senses) else "wrong"


def _shares(verdicts: Counter[str]) -> dict[str, Any]:
    total = verdicts.total()
    shares = {key: round(100 * verdicts[key] / total, 1) if total else None for key in _VERDICTS}
    return shares | {"regions": total}


def evaluate_regions(predictions: StrPath, data: StrPath, split: str = "test") -> dict[str, Any]:
    """The percentages of true regions that are named rightly, vaguely and wrongly.

    They are given for things and for stuff, over the images that `predictions` has.
    """
    splits, parents = read_msrc(Path(data)), Vocabulary.load(SHIPPED_VOCABULARY).parents
    if split not in splits:
        raise SemlineError(f"{data}: has no split {split!r}, only {', '.join(splits)}")
    found = _read_predictions(Path(predictions), parents)
    if not (items := [item for item in splits[split] if item.image.stem in found]):
        raise SemlineError(f"{predictions}: no row is for an image of this data set and split")
    things, stuff = Counter[str](), Counter[str]()
    for item in items:
        path, concepts = found[item.image.stem]
        classes, ids = read_numbers(item.labels), read_numbers(path)
        if classes.shape != ids.shape:
            raise SemlineError(f"{path}: is not the size of {item.labels}")
        if classes.max() > len(CLASSES):
            raise SemlineError(f"{item.labels}: has classes past MSRC's {len(CLASSES)}")
        for number, concept in _covering_concepts(classes, ids, concepts):
            true = CLASSES[number - 1]
            (stuff if true.is_stuff else things)[_verdict(concept, true.senses, parents)] += 1
    return {"things": _shares(things), "stuff": _shares(stuff), "images": len(items)}
