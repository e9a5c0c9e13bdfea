"""Build a config's small parts once, so that a mistake in one stops a run at its start."""

import torch

from semline.core.errors import SemlineError
from semline.training.config.schema import Config, LineConfig
from semline.training.optimiser import build_optimiser, build_schedule
from semline.training.parts import build, parameters_of
from semline.training.transforms import Transforms

_STEPS = 100
# Each of our losses reads the outputs of one of our networks.
_OWN_LOSSES = {"slnet": "SLNetLoss", "grid": "GridLoss", "dht": "HeatLoss"}


def _check_loss_suits(config: LineConfig) -> None:
    suited, chosen = _OWN_LOSSES.get(config.network.head.kind), config.loss.target
    if suited and chosen.startswith("semline.") and not chosen.endswith(suited):
        raise SemlineError(f"loss: {chosen} is for another model; this one's is {suited}")


def check_parts(config: Config) -> None:
    parameters_of("model", config.model)
    if isinstance(config, LineConfig):
        _check_loss_suits(config)
    build("loss", config.loss)
    Transforms(config.transforms)
    weights = torch.nn.Linear(2, 2, bias=False).named_parameters()
    optimiser = build_optimiser(weights, config.optim, fused=False)
    build_schedule(optimiser, config.scheduler, _STEPS)
