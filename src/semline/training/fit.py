"""Run a training that survives being killed, and that never passes for finished when it was."""

import logging
import os
import shutil
import signal
import time
import uuid
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import lightning
import torch
from hydra.errors import InstantiationException
from hydra.utils import instantiate
from lightning.fabric.utilities.exceptions import MisconfigurationException
from lightning.pytorch.callbacks import ModelCheckpoint, TQDMProgressBar
from lightning.pytorch.loggers import Logger, MLFlowLogger
from lightning.pytorch.loggers.logger import DummyLogger
from lightning.pytorch.utilities.exceptions import SIGTERMException

from semline.core.errors import SemlineError
from semline.core.files import read_json, write_json
from semline.network.precision import uses_bf16
from semline.training.config.schema import Config
from semline.training.devices import placement
from semline.training.history import History
from semline.training.provenance import code_state
from semline.training.tracking import TrackedRun, tracking_store

_LAST, _FINISHED = "last.ckpt", "final"


def _callbacks(config: Config, checkpoints: Path) -> list[lightning.Callback]:
    callbacks = [instantiate(options, _convert_="all") for options in config.callbacks.values()]
    for callback in callbacks:
        if isinstance(callback, ModelCheckpoint) and callback.dirpath is None:
            callback.dirpath = checkpoints.resolve().as_posix()
    wanted = config.trainer.model_extra or {}
    if wanted.get("enable_checkpointing", True):
        last = ModelCheckpoint(
            checkpoints, "last", enable_version_counter=False, save_on_train_epoch_end=True
        )
        callbacks.append(last)
    has_bar = any(
        isinstance(callback, lightning.pytorch.callbacks.ProgressBar) for callback in callbacks
    )
    if wanted.get("enable_progress_bar", True) and not has_bar:
        callbacks.append(TQDMProgressBar())
    return callbacks


def _build_trainer(config: Config, history: History, checkpoints: Path) -> lightning.Trainer:
    arguments: dict[str, Any] = config.trainer.model_dump(exclude={"batch_size"}, exclude_none=True)
    if config.trainer.precision == "auto":
        on_gpu = config.hardware.accelerator != "cpu" and torch.cuda.is_available()
        has_bf16 = uses_bf16(torch.device("cuda" if on_gpu else "cpu"), "auto")
        arguments["precision"] = "bf16-mixed" if has_bf16 else "32-true"
    every = config.trainer.check_val_every_n_epoch  # a shortened training still validates once
    arguments["check_val_every_n_epoch"] = every and min(every, config.trainer.max_epochs)
    defaults: dict[str, Any] = {
        "enable_model_summary": False,
        "default_root_dir": checkpoints,
        "logger": False,
    }
    try:
        arguments = defaults | arguments | placement(config.hardware)
        for key, value in arguments.items():
            if isinstance(value, dict | list):  # such as a profiler, plugins or a strategy
                arguments[key] = instantiate({key: value}, _convert_="all")[key]
        return lightning.Trainer(callbacks=[history, *_callbacks(config, checkpoints)], **arguments)
    except (MisconfigurationException, InstantiationException, ValueError, TypeError) as error:
        raise SemlineError(f"trainer: {error}") from error


def _other_loggers(config: Config, folder: Path) -> list[Logger]:
    loggers = []
    for options in config.logger.values():
        place = {"save_dir": str(folder)} if options.get("save_dir", "") is None else {}
        try:
            loggers.append(instantiate(options | place, _convert_="all"))
        except InstantiationException as error:
            raise SemlineError(f"logger: {error.__cause__ or error}") from error
    return loggers


def _identity(checkpoints: Path, inputs: Mapping[str, str]) -> dict[str, Any]:
    """Made when a training first starts, so that it resumes in the same MLflow run."""
    path = checkpoints / "identity.json"
    if not path.exists():
        others = checkpoints.parent.glob(f"*/{_LAST}")
        if any(other.parent.name != _FINISHED for other in others):
            logging.getLogger(__name__).warning(
                "Starting afresh: the unfinished training here had other settings, code or inputs."
            )
        identity = {"token": uuid.uuid4().hex, "fingerprint": checkpoints.name}
        identity |= {"dvc_experiment": os.environ.get("DVC_EXP_NAME", ""), **code_state()}
        write_json(path, identity | {**inputs, "started": round(time.time())})
    saved: dict[str, Any] = read_json(path)
    return saved


def _run(trainer: lightning.Trainer, module: Any, data: Any, start: str | Path | None) -> None:
    try:
        trainer.fit(module, data, ckpt_path=start, weights_only=True)
    except MisconfigurationException as error:
        raise SemlineError(f"trainer: {error}") from error
    except SIGTERMException:
        pass
    if trainer.received_sigterm:  # Lightning's own exit status is 0, which DVC takes for success
        raise SystemExit(128 + signal.SIGTERM)


def _restore_best(trainer: lightning.Trainer, module: lightning.LightningModule) -> int:
    """Take the weights that a callback has chosen, if any. Returns the epoch of the weights."""
    for saver in trainer.checkpoint_callbacks:
        if isinstance(saver, ModelCheckpoint) and saver.monitor and saver.best_model_path:
            best = torch.load(saver.best_model_path, "cpu", weights_only=True)
            module.load_state_dict(best["state_dict"])
            return int(best["epoch"]) + 1
    return trainer.current_epoch


def fit(
    config: Config,
    module: lightning.LightningModule,
    data: lightning.LightningDataModule,
    checkpoints: Path,
    inputs: Mapping[str, str],
    save: Callable[[dict[str, Any]], None],
) -> None:
    """Train, from the checkpoint in `checkpoints` if there is one.

    At the end the first process calls `save` with the account for `training.json`, and renames the
    folder, so that a finished training is never taken up again.
    """
    logging.getLogger("lightning.pytorch.utilities.rank_zero").setLevel(logging.WARNING)
    warnings.filterwarnings(
        "ignore", ".*(many workers|is not empty|in eval mode|LeafSpec|across ranks is zero).*"
    )
    history = History()
    trainer = _build_trainer(config, history, checkpoints)
    start = checkpoints / _LAST if (checkpoints / _LAST).exists() else config.ckpt_path
    if config.trainer.fast_dev_run:
        return _run(trainer, module, data, start)
    others = _other_loggers(config, checkpoints.parents[1])
    if not trainer.is_global_zero:
        trainer.loggers = [DummyLogger(), *others]
        return _run(trainer, module, data, start)

    identity = _identity(checkpoints, inputs)
    with tracking_store() as uri:
        tracked = TrackedRun(config.model_dump(mode="json"), identity)
        tracked.start(config.recipe())
        trainer.loggers = [MLFlowLogger(run_id=tracked.id, tracking_uri=uri), *others]
        try:
            _run(trainer, module, data, start)
        except (SystemExit, KeyboardInterrupt):
            tracked.client.set_terminated(tracked.id, "KILLED")
            raise
        account = identity | {
            "devices": trainer.world_size,
            "epoch": _restore_best(trainer, module),
            "resumed_after": history.resumed_after,
            "history": history.rows,
        }
        tracked.finish(account)
    save(account)
    shutil.rmtree(checkpoints.with_name(_FINISHED), ignore_errors=True)  # of the replaced weights
    checkpoints.rename(checkpoints.with_name(_FINISHED))
