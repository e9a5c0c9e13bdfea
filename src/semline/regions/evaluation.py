"""Score the rows of `semline regions` on MSRC."""

import json
import os
from collections import Counter
from pathlib import Path, PureWindowsPath
from typing import Any

from semline.core.errors import SemlineError
from semline.core.files import read_text
from semline.core.model_files import SHIPPED
from semline.datasets.msrc import CLASSES, read_msrc, read_numbers
from semline.regions.metrics import VERDICTS, covering_concepts, verdict
from semline.regions.vocabulary import VOCABULARY_FILE, Vocabulary

_Prediction = tuple[Path, dict[int, str | None]]  # the map of ids, and the concept of each


def _read_predictions(path: Path, known: dict[str, list[str]]) -> dict[str, _Prediction]:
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


def _shares(verdicts: Counter[str]) -> dict[str, Any]:
    total = verdicts.total()
    shares = {name: round(100 * verdicts[name] / total, 1) if total else None for name in VERDICTS}
    return shares | {"regions": total}


def evaluate_regions(
    predictions: str | os.PathLike[str], data: str | os.PathLike[str], split: str = "test"
) -> dict[str, Any]:
    """The percentages of true regions that are named rightly, vaguely and wrongly.

    They are given for things and for stuff, over the images that `predictions` has.
    """
    splits, parents = read_msrc(Path(data)), Vocabulary.load(SHIPPED / VOCABULARY_FILE).parents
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
        for number, concept in covering_concepts(classes, ids, concepts):
            true = CLASSES[number - 1]
            (stuff if true.is_stuff else things)[verdict(concept, true.senses, parents)] += 1
    return {"things": _shares(things), "stuff": _shares(stuff), "images": len(items)}
