"""Build a network, and keep it in a safetensors file that holds all that inference needs."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path
from pickle import UnpicklingError
from typing import TypeAlias

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from semline.core.files import write_bytes
from semline.core.model_files import damaged_model
from semline.core.model_header import Decoding, ModelHeader
from semline.network.ensemble import Ensemble
from semline.network.gridnet import GridNet
from semline.network.line_network import LineNetwork
from semline.network.plugins import build_part
from semline.network.spec import OWN_NETWORKS, NetworkSpec

Network: TypeAlias = LineNetwork | Ensemble
_DAMAGE = (SafetensorError, UnpicklingError, OSError, EOFError, RuntimeError, LookupError)


def build_network(spec: NetworkSpec, load_pretrained: bool) -> Network:
    network: Network
    if spec.others:
        members = (replace(spec, others=[]), *spec.others)
        network = Ensemble([GridNet(member, load_pretrained) for member in members])
    else:
        target = OWN_NETWORKS.get(spec.head.kind, spec.head.kind)
        if spec.head.kind in OWN_NETWORKS:
            import_module(target.rpartition(".")[0])
        options = spec.head.options or {}
        network = build_part(
            target, LineNetwork, spec=spec, load_pretrained=load_pretrained, **options
        )
    network.to(memory_format=torch.channels_last)
    return network


def save_network(path: Path, network: Network, decoding: Decoding) -> None:
    tensors = {name: value.cpu().contiguous() for name, value in network.state_dict().items()}
    write_bytes(path, save(tensors, ModelHeader(network.spec.to_dict(), decoding).to_metadata()))


def _read_checkpoint(path: Path) -> tuple[dict[str, Tensor], ModelHeader]:
    checkpoint = torch.load(path, "cpu", weights_only=True)  # so that it runs no code
    state = {
        name.removeprefix("network."): values
        for name, values in checkpoint["state_dict"].items()
        if name.startswith("network.")
    }
    return state, ModelHeader.from_metadata(checkpoint, path)


def _read_safetensors(path: Path) -> tuple[dict[str, Tensor], ModelHeader]:
    with safe_open(path, "pt") as stored:
        header = ModelHeader.from_metadata(stored.metadata(), path)
        return {name: stored.get_tensor(name) for name in stored.keys()}, header  # noqa: SIM118


def load_network(path: Path) -> tuple[Network, ModelHeader]:
    """From a safetensors file, or from a checkpoint of a training."""
    try:
        state, header = (_read_checkpoint if path.suffix == ".ckpt" else _read_safetensors)(path)
        network = build_network(NetworkSpec.from_dict(header.network), load_pretrained=False)
        network.load_state_dict(state)
    except (*_DAMAGE, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise damaged_model(path) from error
    return network.eval(), header
