"""What the stages that train share."""

import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import lightning

from semline.core.errors import SemlineError
from semline.core.files import digest, read_json, write_json
from semline.network.plugins import import_plugins
from semline.training.config.saving import own_modules
from semline.training.fit import fit
from semline.training.loaders import Loaders
from semline.training.provenance import fingerprint
from semline.training.run import Run
from semline.training.scored_module import ScoredModule


def train_run(
    run: Run,
    stage: str,
    data_hash: str,
    files: Mapping[str, Path],
    build: Callable[[], tuple[ScoredModule, Loaders]],
    save: Callable[[Any], None],
) -> None:
    """Train what `build` returns, and `save` its network. `files` are the other inputs."""
    if path := run.config.ckpt_path:
        if not Path(path).is_file():
            raise SemlineError(f"ckpt_path: there is no {path}")
        files = {**files, "ckpt_path": Path(path)}
    files = {**files, **import_plugins(own_modules(run.config))}  # callbacks and transforms too
    inputs = {"data_hash": data_hash} | {f"{key}_hash": digest(file) for key, file in files.items()}
    key = fingerprint(stage, run.config, inputs)
    # For a variant, DVC has decided that it is to be trained.
    if not run.is_variant and run.training.is_file():
        if read_json(run.training).get("fingerprint") == key:
            return logging.getLogger(__name__).warning(f"{run.work} is trained already.")
        run.training.unlink()
    lightning.seed_everything(run.config.seed, verbose=False)
    module, data = build()

    def save_all(account: dict[str, Any]) -> None:
        save(module.network)
        write_json(run.training, account)

    fit(run.config, module, data, run.work / "checkpoints" / key, inputs, save_all)
