"""Save a run's maps for the validation and test images of both data sets."""

from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from semline.boundaries.detector import BoundaryDetector
from semline.boundaries.model import BoundaryModel
from semline.boundaries.settings import Weighting
from semline.core.files import write_bytes
from semline.core.parallel import default_threads, ordered_map
from semline.segmentation.training.splits import SCORED_SPLITS, splits_of
from semline.training.run import Run


def predict(run: Run) -> None:
    config, model = run.edge_config, BoundaryModel.load(run.trained.boundary_model)
    detector = BoundaryDetector(replace(model, weighting=Weighting(**dict(config.weighting))))
    jobs = [
        (item.image, run.work / name / f"{item.image.stem}.png")
        for name in (config.data.name, config.named_data)
        for split in SCORED_SPLITS
        for item in splits_of(run, name)[split]
    ]

    def save(job: tuple[Path, Path]) -> None:
        write_bytes(job[1], detector.detect(job[0]).to_png())

    list(tqdm(ordered_map(save, jobs, default_threads()), "Predicting", len(jobs), disable=None))
