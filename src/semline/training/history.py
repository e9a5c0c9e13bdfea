"""A row for each epoch, which survives in the checkpoint and ends up in `training.json`."""

import logging
import time
from typing import Any

import lightning


class History(lightning.Callback):
    def __init__(self) -> None:
        self.rows: list[dict[str, float]] = []
        self.resumed_after: list[int] = []
        self.started = self.rate = 0.0

    def state_dict(self) -> dict[str, Any]:
        return {"rows": self.rows, "resumed_after": self.resumed_after}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.rows = state_dict["rows"]
        self.resumed_after = [*state_dict["resumed_after"], len(self.rows)]

    def on_train_start(self, trainer: lightning.Trainer, _module: Any) -> None:
        if trainer.ckpt_path and trainer.is_global_zero:
            message = f"Resuming after epoch {len(self.rows)}, from {trainer.ckpt_path}"
            logging.getLogger(__name__).warning(message)

    def on_train_epoch_start(self, trainer: lightning.Trainer, _module: Any) -> None:
        self.started, self.rate = time.monotonic(), trainer.optimizers[0].param_groups[-1]["lr"]
        trainer.callback_metrics.clear()  # or an epoch without validation repeats the last scores

    def on_train_epoch_end(self, trainer: lightning.Trainer, _module: Any) -> None:
        row = {
            "epoch": trainer.current_epoch + 1,
            "step": trainer.global_step - 1,  # as Lightning's loggers number it
            "seconds": round(time.monotonic() - self.started, 1),
            "lr": self.rate,
        }
        for name, value in trainer.callback_metrics.items():
            if not name.startswith("step_"):
                row[name] = round(float(value), 4)
        self.rows.append(row)
