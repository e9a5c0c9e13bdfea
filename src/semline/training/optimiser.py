"""The optimiser and its schedule, as Lightning wants them."""

import math
from typing import Any

import torch

from semline.training.schema import TrainingConfig

_WARM_UP = 0.05  # of the steps, in the cosine schedule


def optimiser_and_schedule(network: torch.nn.Module, config: TrainingConfig, steps: float) -> Any:
    optim, steps = config.optim, max(1, steps)
    groups: list[dict[str, Any]] = []
    for in_backbone, rate in ((True, optim.lr * optim.backbone_lr_factor), (False, optim.lr)):
        named = network.named_parameters()
        own = [p for n, p in named if p.requires_grad and n.startswith("backbone.") == in_backbone]
        groups.append({"params": own, "lr": rate, "weight_decay": optim.weight_decay})
    optimiser = (
        torch.optim.SGD(groups, momentum=optim.momentum, fused=True)
        if optim.kind == "sgd"
        else torch.optim.AdamW(groups, betas=(optim.momentum, 0.99), fused=True)
    )

    def rate_factor(step: int) -> float:
        if optim.schedule == "step":
            epoch = int(step * config.trainer.max_epochs // steps)
            return optim.decay_factor ** (epoch // optim.decay_every)
        warm = min(1, (step + 1) / (_WARM_UP * steps))
        return warm * (1 + math.cos(math.pi * min(1, step / steps))) / 2

    scheduler = torch.optim.lr_scheduler.LambdaLR(optimiser, rate_factor)
    return [optimiser], [{"scheduler": scheduler, "interval": "step"}]
