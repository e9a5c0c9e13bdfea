"""The Lightning module that trains EdgeNet."""

from torch import Tensor
from torch.nn import functional

from semline.boundaries.regions import edge_regions
from semline.datasets.segmentations import Segmented, outlines
from semline.metrics.torch_metrics import BoundaryScores
from semline.network.edgenet import EdgeNet
from semline.network.precision import autocast
from semline.training.schema import BoundaryConfig
from semline.training.scored_module import ScoredModule

_THRESHOLDS = 9  # enough to follow a training


class EdgeModule(ScoredModule):
    network: EdgeNet
    config: BoundaryConfig
    headline = "ods"

    def __init__(
        self, network: EdgeNet, config: BoundaryConfig, validation: list[Segmented]
    ) -> None:
        super().__init__()
        self.network, self.config, self.validation = network, config, validation
        self.scores = BoundaryScores(_THRESHOLDS)

    def _logits(self, images: Tensor) -> Tensor:
        with autocast(self.device, self.config.hardware.precision):
            return self.network(images)[0]

    def training_step(self, batch: tuple[Tensor, Tensor], _index: int) -> Tensor:
        images, agreement = batch
        loss = functional.binary_cross_entropy_with_logits(self._logits(images), agreement)
        self.log("train_loss", loss, prog_bar=True, on_step=False, on_epoch=True, sync_dist=True)
        return loss

    def validation_step(self, batch: tuple[Tensor, Tensor], _index: int) -> None:
        index, image = int(batch[0]), batch[1]
        drawn, _ = outlines(self.validation[index])
        height, width = drawn[0].shape
        edges = self._logits(image)[0, :height, :width].sigmoid().cpu().numpy()
        self.scores.update([index], [edge_regions(edges, self.config.regions)[1]], [drawn])
