"""GridNet's loss terms. The total is their sum."""

from torch import Tensor
from torch.nn import functional

from semline.network.gridnet import GridNet


def grid_losses(network: GridNet, batch: dict[str, Tensor]) -> dict[str, Tensor]:
    readings, roll = network(batch["image"])
    heat, logits = batch["heat"], readings[..., 0]
    entropy = functional.binary_cross_entropy_with_logits

    def near_lines(errors: Tensor) -> Tensor:
        return (errors * heat).sum() / heat.sum().clamp(min=1)

    # Training labels do not say which line is primary. Sharing one vote among an image's lines
    # favours the kind of line that people mark when they mark only one.
    votes = heat / heat.sum(1, keepdim=True).clamp(min=1e-6)
    step_errors = functional.smooth_l1_loss(
        readings[..., 1:3], batch["steps"], beta=0.1, reduction="none"
    )
    return {
        "heat": entropy(logits, heat, reduction="none").sum(1).mean() / 5,
        "primary": functional.cross_entropy(logits, votes) / 2,
        "steps": 2 * near_lines(step_errors.sum(-1)),
        "level": near_lines(entropy(readings[..., 3], batch["level"], reduction="none")),
        "roll": functional.cross_entropy(roll, batch["roll"]) / 2,
    }
