"""Save a variant's maps for the validation and test images of both data sets."""

import sys
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from semline.base.errors import exit_on_error
from semline.base.files import write_bytes
from semline.base.parallel import default_threads, ordered_map
from semline.boundaries.detector import BoundaryDetector
from semline.boundaries.model import BoundaryModel
from semline.stages.boundaries.paths import MODEL, SCORED_SPLITS, WORK, config_of, splits_of


def predict(variant: str) -> None:
    config = config_of(variant)
    detector = BoundaryDetector(replace(BoundaryModel.load(MODEL), weighting=config.weighting))
    jobs = [
        (item.image, WORK / variant / name / f"{item.image.stem}.png")
        for name in (config.data.name, config.named_data)
        for split in SCORED_SPLITS
        for item in splits_of(config, name)[split]
    ]

    def save(job: tuple[Path, Path]) -> None:
        write_bytes(job[1], detector.detect(job[0]).to_png())

    list(tqdm(ordered_map(save, jobs, default_threads()), "Predicting", len(jobs), disable=None))


if __name__ == "__main__":
    with exit_on_error():
        predict(sys.argv[1])
