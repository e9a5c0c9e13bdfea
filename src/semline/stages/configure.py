"""Compose a variant's config from `conf/` and a params file."""

import json
import sys
from pathlib import Path
from typing import Any

import yaml

from semline.base.errors import SemlineError, exit_on_error
from semline.base.files import read_text
from semline.stages.paths import Run
from semline.training.config import compose_config, flatten, save_config


def variant_overrides(params: dict[str, Any], name: str) -> list[str]:
    """Top-level keys apply to every variant, whose own keys win. Null leaves `conf/` be."""
    own = dict(flatten(params["variants"][name] or {}))
    own.pop("needs", None)  # a dependency for DVC, not a setting
    if "data" in own:
        raise SemlineError(
            f"variants.{name}.data: a pipeline has one data set; set the top-level key"
        )
    settings = dict(flatten({key: params[key] for key in params if key != "variants"})) | own
    return [
        f"{key}={value if isinstance(value, str) else json.dumps(value)}"
        for key, value in settings.items()
        if value is not None
    ]


def configure(params_file: Path, name: str) -> None:
    config = compose_config(variant_overrides(yaml.safe_load(read_text(params_file)), name))
    save_config(Run.of_variant(name).results / "config.yaml", config)


if __name__ == "__main__":
    with exit_on_error():
        configure(Path(sys.argv[1]), sys.argv[2])
