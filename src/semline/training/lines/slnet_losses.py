"""SLNet's loss terms. The total is their sum."""

from torch import Tensor
from torch.nn import functional

from semline.network.slnet import SLNet
from semline.training.config.schema import SLNetLoss


def slnet_losses(network: SLNet, batch: dict[str, Tensor], config: SLNetLoss) -> dict[str, Tensor]:
    """Eq. 1 to 4. As in the paper, negatives are regressed too."""
    logits, offsets = network(batch["image"], batch["lines"])
    odds, classes = logits[..., 1] - logits[..., 0], batch["classes"]
    losses = {"classification": functional.binary_cross_entropy_with_logits(odds, classes)}
    if network.spec.regression:
        goals = batch["offsets"] / network.spec.head.offset_unit
        errors = functional.smooth_l1_loss(offsets, goals, reduction="none")
        losses["regression"] = config.regression * errors.sum(-1).mean()
    if config.ranking:  # an image's lines compete, as they do to be its primary line
        votes = classes / classes.sum(1, keepdim=True).clamp(min=1e-6)
        losses["ranking"] = config.ranking * functional.cross_entropy(odds, votes)
    return losses
