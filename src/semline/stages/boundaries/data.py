"""The images of a boundary run."""

from semline.base.errors import SemlineError
from semline.datasets.segmentations import Segmented, read_segmented
from semline.datasets.splits import carve
from semline.stages.run import Run

SCORED_SPLITS = ("val", "test")


def data_names(run: Run) -> tuple[str, str]:
    return run.edge_config.data.name, run.edge_config.named_data


def splits_of(run: Run, name: str) -> dict[str, list[Segmented]]:
    """Validation images are carved from the training ones, since not every copy has its own."""
    splits, wanted = read_segmented(run.data_folder(name)), run.config.split
    if not (splits.get("train") and splits.get("test")):
        raise SemlineError(f"{run.data_folder(name)}: needs both a train and a test split")
    train, validation = carve(splits["train"], wanted.validation, wanted.seed)
    return {"train": train, "val": validation, "test": splits["test"]}
