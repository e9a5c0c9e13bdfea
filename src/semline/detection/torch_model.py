"""Run a trained network straight from its weights."""

from pathlib import Path

import torch

from semline.core.arrays import Array
from semline.network.precision import autocast, keep_first_convolution_exact, uses_bf16
from semline.network.slnet import SLNet
from semline.network.weights import load_network


def _store_weights_in_bf16(network: SLNet) -> None:
    """Autocast would convert these tens of millions of weights to bf16 again for every photo."""
    layers: list[torch.nn.Module] = [network.fc1, network.fc2]
    if not network.spec.plugins:  # code of a user's own may keep a layer out of autocast
        convolutions = [m for m in network.backbone.modules() if type(m) is torch.nn.Conv2d]
        layers += convolutions[1:]
    for layer in layers:
        layer.bfloat16()


class TorchModel:
    photos_at_once = 1  # torch spreads each one over the cores itself

    def __init__(self, path: Path, threads: int | None, precision: str) -> None:
        if threads:
            torch.set_num_threads(threads)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.precision = precision
        network, self.header = load_network(path)
        self.network = network.to(self.device)
        keep_first_convolution_exact(network, self.device)
        if isinstance(network, SLNet) and uses_bf16(self.device, precision):
            _store_weights_in_bf16(network)

    def propose(self, pixels: Array) -> dict[str, Array]:
        with torch.inference_mode(), autocast(self.device, self.precision):
            proposals = self.network.propose(torch.from_numpy(pixels)[None].to(self.device))
        return {name: values[0].cpu().numpy() for name, values in proposals.items()}
