"""Where the files of the regions pipeline are."""

from pathlib import Path
from typing import Any

from semline.datasets.segmentations import Segmented, with_validation
from semline.training.config.saving import read_yaml

WORK, RESULTS = Path("runs/regions"), Path("results/regions")
BSDS500, SIFTFLOW = Path("data/bsds500"), Path("data/siftflow")


def read_params() -> dict[str, Any]:
    return read_yaml(Path("pipelines/regions/params.yaml"))


def splits_of(root: Path) -> dict[str, list[Segmented]]:
    split = read_params()["split"]
    return with_validation(root, split["validation"], split["seed"])
