"""Losses on the grid of lines. Each gives its terms, and the total is their sum."""

from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor
from torch.nn import functional

from semline.network.grid_peaks import LEVEL, LINE, OFFSETS, Forward
from semline.training.config.sections import Section, Share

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


class HeatLoss(Section):
    def __call__(self, logits: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """logits: [B, cells]"""
        return {"heat": _entropy(logits, batch["heat"], reduction="none").sum(1).mean()}


class GridLoss(Section):
    """GridNet's. `conf/loss/gridnet.yaml` explains the fields."""

    heat: NonNegativeFloat
    primary: NonNegativeFloat
    offset: NonNegativeFloat
    level: NonNegativeFloat
    roll: NonNegativeFloat
    offset_beta: NonNegativeFloat
    level_angles: tuple[NonNegativeFloat, PositiveFloat]
    teacher_share: Share
    teacher_floor: NonNegativeFloat
    teacher_sees_all: bool

    def _teachers_targets(
        self, teacher: Forward, batch: dict[str, Tensor]
    ) -> tuple[Tensor, Tensor]:
        """Its heat and offsets, or the labels' own for the views that it does not see."""
        heat, offsets = batch["heat"].clone(), batch["offsets"].clone()
        seen = ~batch["is_contrived"] | self.teacher_sees_all
        if seen.any():
            outputs = teacher(batch["teacher_image"][seen])[0]
            probabilities = outputs[..., LINE].sigmoid()
            heat[seen] = probabilities * (probabilities.sum(1, keepdim=True) > self.teacher_floor)
            offsets[seen] = outputs[..., OFFSETS]
        return heat, offsets

    def __call__(
        self,
        outputs: tuple[Tensor, Tensor],
        batch: dict[str, Tensor],
        teacher: Forward | None = None,
    ) -> dict[str, Tensor]:
        """A teacher sees the same view at its own size, and stands in for part of the labels."""
        cells, roll_logits = outputs
        losses = _line_losses(cells, batch["heat"], batch["offsets"], self.offset_beta)
        if teacher is not None:
            distilled = _line_losses(
                cells, *self._teachers_targets(teacher, batch), self.offset_beta
            )
            losses = {
                name: losses[name].lerp(distilled[name], self.teacher_share) for name in losses
            }
        level_errors = _entropy(cells[..., LEVEL], batch["level"], reduction="none")
        losses["level"] = _near_lines(level_errors, batch["heat"])
        losses["roll"] = functional.cross_entropy(roll_logits, batch["roll"])
        return {name: getattr(self, name) * loss for name, loss in losses.items()}
