"""The Lightning module that trains a line detector."""

import torch
from torch import Tensor

from semline.base.errors import SemlineError
from semline.datasets.records import Record
from semline.detection.decoding import decode
from semline.metrics.torch_metrics import LineScores
from semline.network.gridnet import GridNet
from semline.network.precision import autocast
from semline.network.slnet import SLNet
from semline.network.weights import Network
from semline.training.grid_losses import grid_losses
from semline.training.schema import Config
from semline.training.scored_module import ScoredModule
from semline.training.slnet_losses import slnet_losses


class LineModule(ScoredModule):
    network: Network
    config: Config
    headline = "auc_f"

    def __init__(
        self,
        network: Network,
        config: Config,
        validation: list[Record],
        teacher: GridNet | None = None,
    ) -> None:
        super().__init__()
        self.network, self.config, self.validation = network, config, validation
        self.teacher, self.scores = teacher, LineScores()

    def training_step(self, batch: dict[str, Tensor], _index: int) -> Tensor:
        with autocast(self.device, self.config.hardware.precision):
            if isinstance(self.network, SLNet):
                losses = slnet_losses(self.network, batch, self.config.loss)
            else:
                losses = grid_losses(
                    self.network, batch, self.teacher, self.config.loss.teacher_share
                )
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
