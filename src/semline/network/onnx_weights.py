"""Get a trainable network back from its ONNX file, so that the wheel needs no second copy."""

import json
from pathlib import Path

import numpy as np
import onnx
import torch
from google.protobuf.message import DecodeError
from onnx import numpy_helper

from semline.core.arrays import Array
from semline.core.model_files import TORCH_SUFFIXES, damaged_model
from semline.core.model_header import ModelHeader
from semline.network.spec import NetworkSpec
from semline.network.weights import Network, build_network, load_network

_KEY = "semline.weights"
_SMALL = 4096  # values; not worth looking for


def _identity(values: Array) -> int:
    return hash((values.shape, values.tobytes()))


def find_weights(
    model: onnx.ModelProto, network: Network
) -> tuple[dict[str, str], onnx.TrainingInfoProto]:
    """Metadata that says where each weight is, and those that export folded away, such as batch
    normalisation's. These go in the file's part for training, which runtimes pass over."""
    stored = {_identity(numpy_helper.to_array(t)): t.name for t in model.graph.initializer}
    places, folded = {}, onnx.TrainingInfoProto()
    folded.algorithm.name = "folded weights"
    for name, tensor in network.state_dict().items():
        values = tensor.numpy()
        if values.size > _SMALL and (found := stored.get(_identity(values.T))):
            places[name] = (found, True)
            continue
        if _identity(values) not in stored or values.size <= _SMALL:
            stored[_identity(values)] = f"folded/{name}"
            folded.algorithm.initializer.append(numpy_helper.from_array(values, f"folded/{name}"))
        places[name] = (stored[_identity(values)], False)
    return {_KEY: json.dumps(places)}, folded


def load_exported_network(path: Path) -> tuple[Network, ModelHeader]:
    try:
        model = onnx.load(path, load_external_data=False)
        metadata = {entry.key: entry.value for entry in model.metadata_props}
        header = ModelHeader.from_metadata(metadata, path)
        graphs = [model.graph, *(part.algorithm for part in model.training_info)]
        tensors = [tensor for graph in graphs for tensor in graph.initializer]
        stored = {t.name: numpy_helper.to_array(t) for t in tensors if not t.external_data}
        state = {}
        for name, (place, transposed) in json.loads(metadata[_KEY]).items():
            if place in stored:
                values = stored[place]
            else:
                values = stored[f"{place}_quantized"] * stored[f"{place}_scale"]
            state[name] = torch.from_numpy(np.array(values.T if transposed else values))
        network = build_network(NetworkSpec.from_dict(header.network), load_pretrained=False)
        network.load_state_dict(state)
    except (DecodeError, KeyError, ValueError, RuntimeError, TypeError) as error:
        raise damaged_model(path) from error
    return network.eval(), header


def load_any_network(path: Path) -> tuple[Network, ModelHeader]:
    """From weights, a checkpoint or an ONNX file."""
    return (load_network if path.suffix in TORCH_SUFFIXES else load_exported_network)(path)
