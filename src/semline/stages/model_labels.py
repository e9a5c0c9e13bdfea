"""Let one run label SIFT Flow's training photos, so that a smaller model can learn from it."""

import os
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from semline.datasets.photo_sets import siftflow
from semline.datasets.records import write_records
from semline.detection.detector import Detector
from semline.stages.run import Run, run_stage

_FAINTEST = 0.12  # faint lines are kept, and count by their scores


def model_labels(run: Run) -> None:
    photos = siftflow(Path("data/siftflow"))["train"]
    results = Detector(run.work, threshold=_FAINTEST).detect_many(photos)
    records = (
        replace(result.to_record(), image=Path(os.path.relpath(result.image, run.work)).as_posix())
        for result in tqdm(results, "Labelling", len(photos), disable=None)
    )
    write_records(run.work / "model_labels.jsonl", records)


if __name__ == "__main__":
    run_stage(model_labels)
