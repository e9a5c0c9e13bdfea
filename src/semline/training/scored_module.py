"""What the Lightning modules share: logging their validation scores, and the optimiser."""

from typing import Any

import lightning
from torch import nn
from torchmetrics import Metric

from semline.training.optimiser import optimiser_and_schedule
from semline.training.schema import TrainingConfig


class ScoredModule(lightning.LightningModule):
    network: nn.Module
    config: TrainingConfig
    scores: Metric
    headline: str  # the score that the progress bar shows

    def on_validation_epoch_end(self) -> None:
        for name, value in self.scores.compute().items():
            shown = name == self.headline
            self.log(f"val_{name}", value.to(self.device), prog_bar=shown, sync_dist=True)
        self.scores.reset()

    def configure_optimizers(self) -> Any:
        steps = self.trainer.estimated_stepping_batches
        return optimiser_and_schedule(self.network, self.config, steps)
