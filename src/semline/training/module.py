"""The Lightning module: losses, validation scores, optimiser and schedule."""

import math
from typing import Any

import lightning
import torch
from torch import Tensor

from semline.datasets.records import Record
from semline.detection.decoding import decode
from semline.errors import SemlineError
from semline.metrics.torch_metrics import LineScores
from semline.network.precision import autocast
from semline.network.slnet import SLNet
from semline.network.weights import Network
from semline.training.grid_losses import grid_losses
from semline.training.schema import Config
from semline.training.slnet_losses import slnet_losses

_WARM_UP = 0.05  # of the steps, in the cosine schedule


class LineModule(lightning.LightningModule):
    def __init__(self, network: Network, config: Config, validation: list[Record]) -> None:
        super().__init__()
        self.network, self.config, self.validation = network, config, validation
        self.scores = LineScores()

    def training_step(self, batch: dict[str, Tensor], _index: int) -> Tensor:
        with autocast(self.device, self.config.hardware.precision):
            if isinstance(self.network, SLNet):
                losses = slnet_losses(self.network, batch)
            else:
                losses = grid_losses(self.network, batch)
        total = torch.stack(list(losses.values())).sum()
        if not total.isfinite():
            raise SemlineError(f"training diverged at step {self.global_step}; lower optim.lr")
        terms = {f"train_{name}": value for name, value in {"loss": total, **losses}.items()}
        self.log_dict(terms, on_step=False, on_epoch=True, sync_dist=True, batch_size=1)
        self.log("loss", total, prog_bar=True)
        return total

    def validation_step(self, batch: tuple[Tensor, Tensor], _index: int) -> None:
        indices, images = batch
        with autocast(self.device, self.config.hardware.precision):
            proposals = self.network.propose(images)
        for i, index in enumerate(indices.tolist()):
            own = {name: values[i].cpu().numpy() for name, values in proposals.items()}
            lines, _ = decode(own, images[i].cpu().numpy(), self.config.decoding)
            record = self.validation[index]
            self.scores.update([index], [lines], [record.unit_lines], [record.primary])

    def on_validation_epoch_end(self) -> None:
        for name, value in self.scores.compute().items():
            self.log(f"val_{name}", value.to(self.device), prog_bar=name == "auc_f", sync_dist=True)
        self.scores.reset()

    def configure_optimizers(self) -> Any:
        optim = self.config.optim
        groups: list[dict[str, Any]] = []
        for in_backbone, rate in ((True, optim.lr * optim.backbone_lr_factor), (False, optim.lr)):
            named = self.network.named_parameters()
            own = [
                p for n, p in named if p.requires_grad and n.startswith("backbone.") == in_backbone
            ]
            groups.append({"params": own, "lr": rate, "weight_decay": optim.weight_decay})
        optimiser = (
            torch.optim.SGD(groups, momentum=optim.momentum, fused=True)
            if optim.kind == "sgd"
            else torch.optim.AdamW(groups, betas=(optim.momentum, 0.99), fused=True)
        )
        steps = max(1, self.trainer.estimated_stepping_batches)

        def rate_factor(step: int) -> float:
            if optim.schedule == "step":
                epoch = int(step * self.config.trainer.max_epochs // steps)
                return optim.decay_factor ** (epoch // optim.decay_every)
            warm = min(1, (step + 1) / (_WARM_UP * steps))
            return warm * (1 + math.cos(math.pi * min(1, step / steps))) / 2

        scheduler = torch.optim.lr_scheduler.LambdaLR(optimiser, rate_factor)
        return [optimiser], [{"scheduler": scheduler, "interval": "step"}]
