"""Build a config's small parts once, so that a mistake in one stops a run at its start."""

import torch

from semline.training.config.schema import Config
from semline.training.optimiser import build_optimiser, build_schedule
from semline.training.parts import build, parameters_of
from semline.training.transforms import Transforms

_STEPS = 100


def check_parts(config: Config) -> None:
    parameters_of("model", config.model)
    build("loss", config.loss)
    Transforms(config.transforms)
    weights = torch.nn.Linear(2, 2, bias=False).named_parameters()
    optimiser = build_optimiser(weights, config.optim, fused=False)
    build_schedule(optimiser, config.scheduler, _STEPS)
