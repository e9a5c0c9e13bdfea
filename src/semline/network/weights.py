"""Build a network, and keep it in a safetensors file that holds all that inference needs."""

from dataclasses import asdict
from pathlib import Path
from typing import TypeAlias

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from semline.base.errors import SemlineError
from semline.base.files import write_bytes
from semline.model_files.header import Decoding, ModelHeader
from semline.network.gridnet import GridNet
from semline.network.slnet import SLNet
from semline.network.spec import NetworkSpec

Network: TypeAlias = SLNet | GridNet
HEADS: dict[str, type[Network]] = {"slnet": SLNet, "grid": GridNet}


def build_network(spec: NetworkSpec, load_pretrained: bool) -> Network:
    network = HEADS[spec.head.kind](spec, load_pretrained)
    network.to(memory_format=torch.channels_last)
    return network


def save_network(path: Path, network: Network, decoding: Decoding) -> None:
    tensors = {name: value.cpu().contiguous() for name, value in network.state_dict().items()}
    write_bytes(path, save(tensors, ModelHeader(asdict(network.spec), decoding).to_metadata()))


def load_network(path: Path) -> tuple[Network, ModelHeader]:
    try:
        with safe_open(path, "pt") as stored:
            header = ModelHeader.from_metadata(stored.metadata(), path)
            network = build_network(NetworkSpec.from_dict(header.network), load_pretrained=False)
            network.load_state_dict({name: stored.get_tensor(name) for name in stored.keys()})  # noqa: SIM118
    except (SafetensorError, OSError, RuntimeError, KeyError, TypeError) as error:
        raise SemlineError(f"{path}: not a semline model, or a damaged one ({error})") from error
    return network.eval(), header
