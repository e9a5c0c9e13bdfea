"""Run a trained network straight from its weights."""

from pathlib import Path

import torch

from semline.base.arrays import Array
from semline.network.precision import autocast, keep_first_convolution_exact, uses_bf16
from semline.network.slnet import SLNet
from semline.network.weights import load_network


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
            network.fc1.bfloat16()  # or autocast would convert its 26 million weights at every pass

    def propose(self, pixels: Array) -> dict[str, Array]:
        with torch.inference_mode(), autocast(self.device, self.precision):
            proposals = self.network.propose(torch.from_numpy(pixels)[None].to(self.device))
        return {name: values[0].cpu().numpy() for name, values in proposals.items()}
