"""What the Lightning modules share: logging their losses and scores, and the optimiser."""

import math
from typing import Any

import lightning
import torch
from lightning.pytorch.plugins import MixedPrecision
from torch import Tensor, nn
from torch.optim.lr_scheduler import LambdaLR
from torchmetrics import Metric

from semline.core.errors import SemlineError
from semline.training.config.schema import Config
from semline.training.optimiser import build_optimiser, group_settings, rate_factor


class ScoredModule(lightning.LightningModule):
    network: nn.Module
    config: Config
    scores: Metric

    def log_losses(self, terms: dict[str, Tensor]) -> Tensor:
        """Log the terms at each step and for each epoch, and return their sum."""
        total = torch.stack(list(terms.values())).sum()
        if not total.isfinite():
            raise SemlineError(f"training diverged at step {self.global_step}; lower optim.lr")
        for name, value in ({"loss": total} | terms).items():
            self.log(f"step_{name}", value, prog_bar=name == "loss")
            self.log(
                f"train_{name}", value, on_step=False, on_epoch=True, sync_dist=True, batch_size=1
            )
        self.log("step_lr", self.trainer.optimizers[0].param_groups[-1]["lr"])
        return total

    def on_validation_epoch_end(self) -> None:
        for name, value in self.scores.compute().items():
            shown = f"val_{name}" == self.config.monitor
            self.log(f"val_{name}", value.to(self.device), prog_bar=shown, sync_dist=True)
        self.scores.reset()

    def configure_optimizers(self) -> Any:
        trainer, optim = self.trainer, self.config.optim
        steps = max(1, int(trainer.estimated_stepping_batches))
        per_epoch = math.ceil(trainer.num_training_batches / trainer.accumulate_grad_batches)
        self.steps_per_epoch = per_epoch
        # Under mixed precision, Lightning will not clip the gradients of a fused optimiser.
        is_mixed = isinstance(trainer.precision_plugin, MixedPrecision)
        optimiser = build_optimiser(
            self.network, optim, not (is_mixed and trainer.gradient_clip_val)
        )
        scheduler = LambdaLR(optimiser, lambda step: rate_factor(optim, step, per_epoch, steps))
        return [optimiser], [{"scheduler": scheduler, "interval": "step"}]

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["steps_per_epoch"] = self.steps_per_epoch
        checkpoint["optimiser"] = self.config.optim.kind

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        shapes = [
            {name: values.shape for name, values in state.items()}
            for state in (self.state_dict(), checkpoint["state_dict"])
        ]
        if shapes[0] != shapes[1] or checkpoint.get("optimiser") != self.config.optim.kind:
            raise SemlineError(
                "ckpt_path: is of another network or optimiser; give the overrides that it had"
            )
        steps_done = checkpoint["lr_schedulers"][0]["last_epoch"]
        self.epochs_done = steps_done / checkpoint["steps_per_epoch"]

    def on_train_start(self) -> None:
        """A restored schedule has the old rates, and counts in the steps of the old devices."""
        if not self.trainer.ckpt_path:
            return
        scheduler: Any = self.lr_schedulers()
        scheduler.last_epoch = round(self.epochs_done * self.steps_per_epoch)
        factor = scheduler.lr_lambdas[0](scheduler.last_epoch)
        settings = group_settings(self.config.optim)
        scheduler.base_lrs = [options["lr"] for options in settings]
        for group, options in zip(scheduler.optimizer.param_groups, settings, strict=True):
            group.update(options, lr=options["lr"] * factor)
