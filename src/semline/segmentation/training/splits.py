"""The images of a boundary run."""

from semline.datasets.segmentations import Segmented, with_validation
from semline.training.run import Run

SCORED_SPLITS = ("val", "test")


def data_names(run: Run) -> tuple[str, str]:
    return run.edge_config.data.name, run.edge_config.named_data


def splits_of(run: Run, name: str) -> dict[str, list[Segmented]]:
    return with_validation(
        run.data_folder(name), run.config.split.validation, run.config.split.seed
    )
