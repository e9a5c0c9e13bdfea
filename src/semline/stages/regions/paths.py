"""Where the files of the regions pipeline are."""

from pathlib import Path
from typing import Any

import yaml

from semline.base.files import read_text
from semline.datasets.segmentations import Segmented, read_segmented
from semline.datasets.splits import carve

WORK, RESULTS = Path("runs/regions"), Path("results/regions")
BSDS500, SIFTFLOW, WORDNET = Path("data/bsds500"), Path("data/siftflow"), Path("data/wordnet")


def read_params() -> dict[str, Any]:
    params: dict[str, Any] = yaml.safe_load(read_text(Path("pipelines/regions/params.yaml")))
    return params


def splits_of(root: Path) -> dict[str, list[Segmented]]:
    splits, split = read_segmented(root), read_params()["split"]
    train, validation = carve(splits["train"], split["validation"], split["seed"])
    return {"train": train, "val": validation, "test": splits["test"]}
