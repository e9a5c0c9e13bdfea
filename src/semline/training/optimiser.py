"""The optimiser and its schedule."""

import math
from collections.abc import Iterable
from typing import Any

from torch.nn import Parameter
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LambdaLR

from semline.training.config.sections import Optim, Scheduler
from semline.training.parts import build, parameters_of


def build_optimiser(named: Iterable[tuple[str, Parameter]], optim: Optim, fused: bool) -> Optimizer:
    """With a group for the backbone's parameters, and one for the others."""
    trained = [(name, parameter) for name, parameter in named if parameter.requires_grad]
    backbone = [p for name, p in trained if name.startswith("network.backbone.")]
    others = [p for name, p in trained if not name.startswith("network.backbone.")]
    groups = [{"params": backbone}, {"params": others}]
    optimiser: Optimizer = build("optim", optim, groups, lr=optim.lr, fused=fused)
    optimiser.param_groups[0]["lr"] *= optim.backbone_lr_factor
    return optimiser


def build_schedule(optimiser: Optimizer, scheduler: Scheduler, steps: int) -> dict[str, Any]:
    """As Lightning takes it."""
    counts_steps = "total_steps" in parameters_of("scheduler", scheduler)
    return {
        "scheduler": build("scheduler", scheduler, optimiser, total_steps=steps),
        "interval": scheduler.interval or ("step" if counts_steps else "epoch"),
    }


def warm_cosine(optimizer: Optimizer, total_steps: int, warm_up: float) -> LambdaLR:
    if not 0 <= warm_up <= 1:
        raise ValueError("warm_up is not between 0 and 1")

    def factor(step: int) -> float:
        warm = min(1, (step + 1) / max(1, warm_up * total_steps))
        progress = min(1, step / total_steps)
        return warm * (1 + math.cos(math.pi * progress)) / 2

    return LambdaLR(optimizer, factor)
