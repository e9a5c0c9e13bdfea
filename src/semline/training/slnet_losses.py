"""SLNet's loss terms. The total is their sum."""

from torch import Tensor
from torch.nn import functional

from semline.network.slnet import SLNet


def slnet_losses(network: SLNet, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """Eq. 1 to 4. As in the paper, negatives are regressed too, towards no offset."""
    logits, offsets = network(batch["image"], batch["lines"])
    losses = {
        "classification": functional.cross_entropy(logits.flatten(0, 1), batch["classes"].flatten())
    }
    if network.spec.regression:
        goals = batch["offsets"] / network.spec.head.offset_unit
        losses["regression"] = (
            functional.smooth_l1_loss(offsets, goals, reduction="none").sum(-1).mean()
        )
    return losses
