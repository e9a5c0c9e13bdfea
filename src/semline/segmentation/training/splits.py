"""The images that a boundary run trains, validates and tests on."""

from semline.core.errors import SemlineError
from semline.datasets.segmentations import Segmented, read_segmented
from semline.datasets.splits import hold_out
from semline.training.run import Run

SCORED_SPLITS = ("val", "test")


def splits_of(run: Run, name: str) -> dict[str, list[Segmented]]:
    """Validation images are taken from the training ones, since not every copy has its own."""
    root = run.data_folder(name)
    splits = read_segmented(root)
    if not (splits.get("train") and splits.get("test")):
        raise SemlineError(f"{root}: needs both a train and a test split")
    train, validation = hold_out(
        splits["train"], run.config.split.validation, run.config.split.seed
    )
    return {"train": train, "val": validation, "test": splits["test"]}
