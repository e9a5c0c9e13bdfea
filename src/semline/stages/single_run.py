"""`semline train`: the DVC stages one after another, with everything in one run folder."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from semline.base.errors import SemlineError
from semline.base.files import read_json
from semline.stages import train as train_stage
from semline.stages.augment import augment
from semline.stages.evaluate import evaluate
from semline.stages.fetch import fetch, local_copy
from semline.stages.paths import Run
from semline.stages.predict import predict
from semline.stages.prepare import prepare
from semline.training.config import compose_config, save_config
from semline.training.fit import is_distributed
from semline.training.schema import Config

_LONGEST_NAME = 100


def _free_folder(name: str) -> Path:
    """The first of NAME, NAME-2... that holds no finished model and is no DVC variant's."""
    folder, copy = Path("runs", name), 1
    while Run(folder, folder).metrics.exists() or Path("results", folder.name).exists():
        copy += 1
        folder = Path("runs", f"{name}-{copy}")
    return folder


def _data_folder(config: Config) -> Path:
    if not config.data.synthetic and (local := local_copy(config.data.name)):
        return local
    if not Path("data", config.data.name).is_dir():
        fetch(config.data)
    return Path("data", config.data.name)


def _train_on_all_devices(run: Run) -> None:
    if not is_distributed(run.config.hardware):
        return train_stage.train(run)
    # DDP starts the command line again for each device, so that must be the training alone.
    command = [sys.executable, "-m", train_stage.__name__, run.work, run.results, run.data]
    if subprocess.run(list(map(str, command)), stdout=sys.__stderr__).returncode:
        raise SemlineError(f"{run.work}: training failed")


def train(
    overrides: Sequence[str] = (),
    *,
    data: str | os.PathLike[str] | None = None,
    name: str | None = None,
) -> dict[str, Any]:
    """Train, track and score one run in `runs/`. Returns its folder and its test scores.

    overrides: Hydra overrides, such as ["backbone=resnet18", "optim.lr=0.0003"].
    data: the folder of your own data set.
    name: the run's name; by default its overrides. A finished run is never replaced.
    """
    own_data = data is not None and not any(word.startswith("data=") for word in overrides)
    config = compose_config(["data=own"] * own_data + list(overrides))
    source = _data_folder(config) if data is None else Path(data)
    name = re.sub(r"[^\w.,=-]+", "_", name or ",".join(overrides) or "run")[:_LONGEST_NAME].strip(
        "."
    )
    folder = _free_folder(name or "run")
    run = Run(folder, folder, source)
    save_config(folder / "config.yaml", config)
    prepare(run)
    if config.head.kind == "slnet":
        augment(run)
    _train_on_all_devices(run)
    predict(run)
    evaluate(run)
    return {"run": str(folder), **read_json(run.metrics)}
