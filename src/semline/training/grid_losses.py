"""GridNet's loss terms. The total is their sum."""

from torch import Tensor
from torch.nn import functional

from semline.network.gridnet import GridNet

_NO_LINE = 0.3  # a teacher's total heat below this casts no vote for a primary line
_entropy = functional.binary_cross_entropy_with_logits


def _near_lines(errors: Tensor, heat: Tensor) -> Tensor:
    return (errors * heat).sum() / heat.sum().clamp(min=1)


def _line_losses(readings: Tensor, heat: Tensor, steps: Tensor) -> dict[str, Tensor]:
    logits = readings[..., 0]
    # Training labels do not say which line is primary. Sharing one vote among an image's lines
    # favours the kind of line that people mark when they mark only one.
    votes = heat / heat.sum(1, keepdim=True).clamp(min=1e-6)
    step_errors = functional.smooth_l1_loss(readings[..., 1:3], steps, beta=0.1, reduction="none")
    return {
        "heat": _entropy(logits, heat, reduction="none").sum(1).mean() / 5,
        "primary": functional.cross_entropy(logits, votes) / 2,
        "steps": 2 * _near_lines(step_errors.sum(-1), heat),
    }


def grid_losses(
    network: GridNet, batch: dict[str, Tensor], teacher: GridNet | None, teacher_share: float
) -> dict[str, Tensor]:
    """A teacher reads the same view at its own size, and stands in for part of the labels."""
    readings, roll = network(batch["image"])
    losses = _line_losses(readings, batch["heat"], batch["steps"])
    if teacher is not None:
        taught = teacher(batch["teacher_image"])[0]
        heat = taught[..., 0].sigmoid()
        heat = heat * (heat.sum(1, keepdim=True) > _NO_LINE)
        copied = _line_losses(readings, heat, taught[..., 1:3])
        losses = {name: own.lerp(copied[name], teacher_share) for name, own in losses.items()}
    level_errors = _entropy(readings[..., 3], batch["level"], reduction="none")
    return losses | {
        "level": _near_lines(level_errors, batch["heat"]),
        "roll": functional.cross_entropy(roll, batch["roll"]) / 2,
    }
