"""GridNet's loss terms. The total is their sum."""

from torch import Tensor
from torch.nn import functional

from semline.network.grid_peaks import LEVEL, LINE, OFFSETS, Forward
from semline.training.config.schema import GridLoss

_entropy = functional.binary_cross_entropy_with_logits


def _near_lines(errors: Tensor, heat: Tensor) -> Tensor:
    return (errors * heat).sum() / heat.sum().clamp(min=1)


def _line_losses(outputs: Tensor, heat: Tensor, offsets: Tensor, beta: float) -> dict[str, Tensor]:
    logits = outputs[..., LINE]
    # Training labels do not say which line is primary. Sharing one vote among an image's lines
    # favours the kind of line that people mark when they mark only one.
    votes = heat / heat.sum(1, keepdim=True).clamp(min=1e-6)
    errors = functional.smooth_l1_loss(outputs[..., OFFSETS], offsets, beta=beta, reduction="none")
    return {
        "heat": _entropy(logits, heat, reduction="none").sum(1).mean(),
        "primary": functional.cross_entropy(logits, votes),
        "offset": _near_lines(errors.sum(-1), heat),
    }


def _teachers_targets(
    teacher: Forward, batch: dict[str, Tensor], config: GridLoss
) -> tuple[Tensor, Tensor]:
    """Its heat and offsets, or the labels' own for the views that it does not see."""
    heat, offsets = batch["heat"].clone(), batch["offsets"].clone()
    seen = ~batch["is_contrived"] | config.teacher_sees_all
    if seen.any():
        outputs = teacher(batch["teacher_image"][seen])[0]
        chances = outputs[..., LINE].sigmoid()
        heat[seen] = chances * (chances.sum(1, keepdim=True) > config.teacher_floor)
        offsets[seen] = outputs[..., OFFSETS]
    return heat, offsets


def grid_losses(
    network: Forward, batch: dict[str, Tensor], teacher: Forward | None, config: GridLoss
) -> dict[str, Tensor]:
    """A teacher sees the same view at its own size, and stands in for part of the labels."""
    outputs, roll_logits = network(batch["image"])
    losses = _line_losses(outputs, batch["heat"], batch["offsets"], config.offset_beta)
    if teacher is not None:
        heat, offsets = _teachers_targets(teacher, batch, config)
        distilled = _line_losses(outputs, heat, offsets, config.offset_beta)
        losses = {name: losses[name].lerp(distilled[name], config.teacher_share) for name in losses}
    level_errors = _entropy(outputs[..., LEVEL], batch["level"], reduction="none")
    losses["level"] = _near_lines(level_errors, batch["heat"])
    losses["roll"] = functional.cross_entropy(roll_logits, batch["roll"])
    return {name: getattr(config, name) * loss for name, loss in losses.items()}
