"""The optimiser and its schedule."""

import math
from typing import Any

import torch

from semline.training.config.sections import Optim


def group_settings(optim: Optim) -> list[dict[str, Any]]:
    """For the backbone's parameters, and for the others."""
    shared: dict[str, Any] = {"weight_decay": optim.weight_decay}
    if optim.kind == "sgd":
        shared["momentum"] = optim.momentum
    else:
        shared["betas"] = (optim.momentum, optim.second_moment)
    return [shared | {"lr": optim.lr * factor} for factor in (optim.backbone_lr_factor, 1)]


def build_optimiser(network: torch.nn.Module, optim: Optim, fused: bool) -> torch.optim.Optimizer:
    trained = [(name, p) for name, p in network.named_parameters() if p.requires_grad]
    backbone = [p for name, p in trained if name.startswith("backbone.")]
    head = [p for name, p in trained if not name.startswith("backbone.")]
    groups = [
        settings | {"params": parameters}
        for settings, parameters in zip(group_settings(optim), (backbone, head), strict=True)
    ]
    return (torch.optim.SGD if optim.kind == "sgd" else torch.optim.AdamW)(groups, fused=fused)


def rate_factor(optim: Optim, step: int, steps_per_epoch: int, steps: int) -> float:
    if optim.schedule == "step":
        epoch = step // steps_per_epoch
        return optim.decay_factor ** (epoch // optim.decay_every)
    warm = min(1, (step + 1) / max(1, optim.warm_up * steps))
    progress = min(1, step / steps)
    return warm * (1 + math.cos(math.pi * progress)) / 2
