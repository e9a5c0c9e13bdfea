"""What the Lightning modules share: logging their losses and scores, and the optimiser."""

import math
import warnings
from copy import deepcopy
from typing import Any

import lightning
import torch
from lightning.pytorch.plugins import MixedPrecision
from torch import Tensor, nn
from torchmetrics import Metric

from semline.core.errors import SemlineError
from semline.training.config.schema import Config
from semline.training.optimiser import build_optimiser, build_schedule
from semline.training.parts import build


class ScoredModule(lightning.LightningModule):
    def __init__(self, network: nn.Module, config: Config, scores: Metric) -> None:
        super().__init__()
        self.network, self.config, self.scores = network, config, scores
        self.loss = build("loss", config.loss)

    def log_losses(self, loss: Tensor | dict[str, Tensor]) -> Tensor:
        """Log a loss or its terms at each step and for each epoch, and return their sum."""
        terms = loss if isinstance(loss, dict) else {"loss": loss}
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
        trainer, config = self.trainer, self.config
        steps = max(1, int(trainer.estimated_stepping_batches))
        per_epoch = trainer.num_training_batches / trainer.accumulate_grad_batches
        self.steps_per_epoch = math.ceil(per_epoch)
        # Under mixed precision, Lightning will not clip the gradients of a fused optimiser.
        is_mixed = isinstance(trainer.precision_plugin, MixedPrecision)
        fused = not (is_mixed and trainer.gradient_clip_val)
        optimiser = build_optimiser(self.named_parameters(), config.optim, fused)
        schedule = build_schedule(optimiser, config.scheduler, steps)
        schedule["monitor"] = config.monitor
        self._as_configured = deepcopy(
            (optimiser.state_dict()["param_groups"], schedule["scheduler"].state_dict())
        )
        return [optimiser], [schedule]

    @property
    def _optimiser_name(self) -> str:
        return self.config.optim.target.rpartition(".")[2].lower()

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["optimiser"] = self._optimiser_name

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        shapes = [
            {name: values.shape for name, values in state.items()}
            for state in (self.state_dict(), checkpoint["state_dict"])
        ]
        if shapes[0] != shapes[1] or checkpoint.get("optimiser") != self._optimiser_name:
            raise SemlineError(
                "ckpt_path: is of another network or optimiser; give the overrides that it had"
            )
        self.epochs_done = checkpoint["epoch"] + 1

    def on_train_start(self) -> None:
        """A restored schedule has the old rates, and counts in the steps of the old devices.
        So wind the configured one forward instead, unless it follows the scores."""
        (schedule,) = self.trainer.lr_scheduler_configs
        if not self.trainer.ckpt_path or schedule.reduce_on_plateau:
            return
        scheduler: Any = schedule.scheduler
        groups, state = self._as_configured
        for group, settings in zip(scheduler.optimizer.param_groups, groups, strict=True):
            group.update(settings, params=group["params"])
        scheduler.load_state_dict(state)
        per_epoch = self.steps_per_epoch if schedule.interval == "step" else 1
        with warnings.catch_warnings(action="ignore"):  # that the optimiser has not stepped
            for _ in range(self.epochs_done * per_epoch):
                scheduler.step()
