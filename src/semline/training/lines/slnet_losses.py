"""SLNet's loss terms. The total is their sum."""

from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor
from torch.nn import functional

from semline.training.config.sections import Section


class SLNetLoss(Section):
    """Eq. 1 to 4. `conf/loss/slnet.yaml` explains the fields."""

    softness: NonNegativeFloat  # the samples' classes come softened by it
    regression: NonNegativeFloat
    ranking: NonNegativeFloat
    offset_unit: PositiveFloat
    regresses: bool

    def __call__(
        self, outputs: tuple[Tensor, Tensor], batch: dict[str, Tensor]
    ) -> dict[str, Tensor]:
        logits, offsets = outputs
        odds, classes = logits[..., 1] - logits[..., 0], batch["classes"]
        losses = {"classification": functional.binary_cross_entropy_with_logits(odds, classes)}
        if self.regresses:  # the negatives too, as in the paper
            goals = batch["offsets"] / self.offset_unit
            errors = functional.smooth_l1_loss(offsets, goals, reduction="none")
            losses["regression"] = self.regression * errors.sum(-1).mean()
        if self.ranking:  # an image's lines compete, as they do to be its primary line
            votes = classes / classes.sum(1, keepdim=True).clamp(min=1e-6)
            losses["ranking"] = self.ranking * functional.cross_entropy(odds, votes)
        return losses
