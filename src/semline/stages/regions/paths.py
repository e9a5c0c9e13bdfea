"""Where the files of the regions pipeline are."""

from pathlib import Path
from typing import Any

import yaml

from semline.base.files import read_text

WORK, RESULTS = Path("runs/regions"), Path("results/regions")
BSDS500, WORDNET = Path("data/bsds500"), Path("data/wordnet")


def read_params() -> dict[str, Any]:
    params: dict[str, Any] = yaml.safe_load(read_text(Path("pipelines/regions/params.yaml")))
    return params
