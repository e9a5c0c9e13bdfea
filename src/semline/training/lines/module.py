"""The Lightning module that trains a line detector."""

import inspect
from typing import Any

from torch import Tensor, nn

from semline.core.errors import SemlineError
from semline.core.model_header import ModelHeader
from semline.datasets.records import Record
from semline.detection.decoding import decode
from semline.geometry.lines import scale
from semline.metrics.torch_metrics import LineScores
from semline.network.ensemble import Ensemble
from semline.network.gridnet import GridNet
from semline.network.weights import Network
from semline.training.config.schema import LineConfig
from semline.training.scored_module import ScoredModule


class LineModule(ScoredModule):
    network: Network
    config: LineConfig

    def __init__(
        self,
        network: Network,
        config: LineConfig,
        validation: list[Record],
        teacher: GridNet | Ensemble | None = None,
    ) -> None:
        super().__init__(network, config, LineScores())
        self.validation, self.teacher = validation, teacher
        call = self.loss.forward if isinstance(self.loss, nn.Module) else self.loss
        if teacher and "teacher" not in inspect.signature(call).parameters:
            raise SemlineError(f"teacher: {config.loss.target} takes none")

    def training_step(self, batch: dict[str, Tensor], _index: int) -> Tensor:
        inputs = ["image", "lines"] if self.config.task == "candidates" else ["image"]
        outputs = self.network(*(batch[name] for name in inputs))
        distilling = {"teacher": self.teacher} if self.teacher else {}
        return self.log_losses(self.loss(outputs, batch, **distilling))

    def validation_step(self, batch: tuple[Tensor, Tensor], _index: int) -> None:
        indices, images = batch
        proposals = self.network.propose(images)
        for i, index in enumerate(indices.tolist()):
            of_image = {name: values[i].float().cpu().numpy() for name, values in proposals.items()}
            lines, _ = decode(of_image, images[i].cpu().numpy(), self.config.validation)
            true = self.validation[index]
            self.scores.update(
                [{"lines": scale(lines, true.width, true.height)}], [vars(true) | {"id": index}]
            )

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        """With a model file's header, a checkpoint detects like one."""
        super().on_save_checkpoint(checkpoint)
        header = ModelHeader(self.network.spec.to_dict(), self.config.validation)
        checkpoint.update(header.to_metadata())
