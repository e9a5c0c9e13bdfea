"""The Lightning module that trains EdgeNet."""

from torch import Tensor

from semline.datasets.segmentations import Segmented, outlines
from semline.metrics.torch_metrics import BoundaryScores
from semline.segmentation.ridges import ridges
from semline.segmentation.training.edgenet import EdgeNet
from semline.training.config.schema import EdgeNetConfig
from semline.training.scored_module import ScoredModule

_THRESHOLDS = 9  # enough to follow a training


class EdgeModule(ScoredModule):
    network: EdgeNet
    config: EdgeNetConfig

    def __init__(
        self, network: EdgeNet, config: EdgeNetConfig, validation: list[Segmented]
    ) -> None:
        super().__init__(network, config, BoundaryScores(_THRESHOLDS))
        self.validation = validation

    def training_step(self, batch: tuple[Tensor, Tensor], _index: int) -> Tensor:
        images, agreement = batch
        logits, _ = self.network(images)
        return self.log_losses(self.loss(logits, agreement))

    def validation_step(self, batch: tuple[Tensor, Tensor], _index: int) -> None:
        index, image = int(batch[0]), batch[1]
        drawn, _ = outlines(self.validation[index])
        height, width = drawn[0].shape
        logits, _ = self.network(image)
        edges = logits[0, :height, :width].sigmoid().cpu().numpy()
        self.scores.update([index], [ridges(edges, self.config.regions.faintest)], [drawn])
