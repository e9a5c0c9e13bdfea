"""Compose the shared config, and each variant's, from `conf/` and a params file."""

import sys
from pathlib import Path

import yaml

from semline.base.errors import SemlineError, exit_on_error
from semline.base.files import read_text
from semline.stages.boundaries.paths import config_file
from semline.stages.configure import variant_overrides
from semline.training.config import compose_typed, save_config
from semline.training.schema import BoundaryConfig


def configure(params_file: Path, variant: str = "") -> None:
    params = yaml.safe_load(read_text(params_file))
    params["variants"][""] = None
    if shared := set(params["variants"][variant] or ()) - {"weighting", "thresholds"}:
        raise SemlineError(
            f"variants.{variant}.{min(shared)}: the variants share one model; set the top-level key"
        )
    overrides = variant_overrides(params, variant)
    save_config(config_file(variant), compose_typed(BoundaryConfig, "boundaries", overrides))


if __name__ == "__main__":
    with exit_on_error():
        configure(Path(sys.argv[1]), *sys.argv[2:])
