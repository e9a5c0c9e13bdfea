"""Let one run label photos, faint lines included, so that a smaller model can learn from it."""

import os
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from semline.datasets.photo_sets import PHOTO_SETS
from semline.datasets.records import read_records, write_records
from semline.detection.detector import Detector
from semline.training.run import Run

_FAINTEST = 0.03  # a line counts by its score


def model_labels(run: Run) -> None:
    photos = [run.data / record.image for record in read_records(run.split("train"))]
    for name, splits_of in PHOTO_SETS.items():
        photos += splits_of(Path("data", name))["train"]
    results = Detector(run.work, threshold=_FAINTEST).detect_many(photos)
    records = (
        replace(result.to_record(), image=Path(os.path.relpath(result.image, run.work)).as_posix())
        for result in tqdm(results, "Labelling", len(photos), disable=None)
    )
    write_records(run.work / "model_labels.jsonl", records)
