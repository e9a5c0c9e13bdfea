"""Run a training that survives being killed."""

import logging
import time
import uuid
import warnings
from pathlib import Path
from typing import Any

import lightning
import torch
from lightning.pytorch.callbacks import ModelCheckpoint, TQDMProgressBar

from semline.base.errors import SemlineError
from semline.base.files import read_json, write_json
from semline.training.schema import HardwareConfig, TrainingConfig
from semline.training.tracking import TrackedRun, current_commit


class _Recorder(lightning.Callback):
    """Keeps a row for each epoch, in the checkpoint and in MLflow."""

    def __init__(self, name: str, checkpoints: Path, data_hash: str) -> None:
        self.name, self.checkpoints, self.data_hash = name, checkpoints, data_hash
        self.identity: dict[str, Any] = {}
        self.history: list[dict[str, float]] = []
        self.run: TrackedRun | None = None
        self.started = self.rate = 0.0

    def state_dict(self) -> dict[str, Any]:
        return {"history": self.history}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.history = state_dict["history"]

    def on_fit_start(self, trainer: lightning.Trainer, module: Any) -> None:
        if trainer.is_global_zero:
            path = self.checkpoints / "identity.json"
            if not path.exists():
                token = uuid.uuid4().hex
                write_json(
                    path, {"token": token, "commit": current_commit(), "data_hash": self.data_hash}
                )
            self.identity = read_json(path)
            self.run = TrackedRun(
                self.name, module.config, self.identity | {"history": self.history}
            )
            self.run.set_status("RUNNING")

    def on_train_epoch_start(self, trainer: lightning.Trainer, _module: Any) -> None:
        self.started, self.rate = time.monotonic(), trainer.optimizers[0].param_groups[-1]["lr"]
        trainer.callback_metrics.clear()  # or an epoch without validation repeats the last scores

    def on_train_epoch_end(self, trainer: lightning.Trainer, _module: Any) -> None:
        row = {k: round(float(v), 4) for k, v in trainer.callback_metrics.items() if k != "loss"}
        seconds = round(time.monotonic() - self.started, 1)
        self.history.append(
            {"epoch": trainer.current_epoch + 1, "seconds": seconds, "lr": self.rate, **row}
        )
        if self.run:
            self.run.log_epoch(self.history[-1])

    def on_fit_end(self, _trainer: lightning.Trainer, _module: Any) -> None:
        if self.run:
            self.run.set_status("FINISHED")

    def on_exception(self, _trainer: lightning.Trainer, _module: Any, error: BaseException) -> None:
        if self.run:
            self.run.set_status("KILLED" if isinstance(error, KeyboardInterrupt) else "FAILED")


def is_distributed(hardware: HardwareConfig) -> bool:
    gpus = torch.cuda.device_count() if hardware.accelerator != "cpu" else 0
    return hardware.nodes > 1 or (gpus if hardware.devices == "auto" else int(hardware.devices)) > 1


def fit(
    name: str,
    config: TrainingConfig,
    module: lightning.LightningModule,
    data: lightning.LightningDataModule,
    checkpoints: Path,
    data_hash: str,
) -> dict[str, Any] | None:
    """Train, from the checkpoint in `checkpoints` if there is one.

    Returns the account of the training on the first process, and None on the others.
    """
    logging.getLogger("lightning.pytorch.utilities.rank_zero").setLevel(logging.WARNING)
    warnings.filterwarnings("ignore", ".*(many workers|is not empty|in eval mode|LeafSpec).*")
    recorder = _Recorder(name, checkpoints, data_hash)
    hardware = config.hardware
    saver = ModelCheckpoint(
        checkpoints, "last", enable_version_counter=False, save_on_train_epoch_end=True
    )
    try:
        trainer = lightning.Trainer(
            accelerator=hardware.accelerator,
            devices=hardware.devices,
            num_nodes=hardware.nodes,
            # Some timm backbones keep the layers after the last map that we read.
            strategy="ddp_find_unused_parameters_true" if is_distributed(hardware) else "auto",
            max_epochs=config.trainer.max_epochs,
            limit_train_batches=config.trainer.limit_train_batches,
            limit_val_batches=config.trainer.limit_val_batches,
            check_val_every_n_epoch=min(config.trainer.validate_every, config.trainer.max_epochs),
            gradient_clip_val=config.optim.clip_norm,
            callbacks=[recorder, saver, TQDMProgressBar()],
            logger=False,
            num_sanity_val_steps=0,
            use_distributed_sampler=False,
            enable_model_summary=False,
        )
    except lightning.fabric.utilities.exceptions.MisconfigurationException as error:
        raise SemlineError(f"hardware: {error}") from error
    last = checkpoints / "last.ckpt"
    trainer.fit(module, data, ckpt_path=last if last.exists() else None, weights_only=True)
    if not trainer.is_global_zero:
        return None
    return recorder.identity | {"devices": trainer.world_size, "history": recorder.history}
