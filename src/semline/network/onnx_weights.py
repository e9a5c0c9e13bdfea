"""Get a trainable network back from its ONNX file, so that the wheel needs no second copy."""

import json
from pathlib import Path

import numpy as np
import onnx
import torch
from google.protobuf.message import DecodeError
from onnx import numpy_helper

from semline.base.arrays import Array
from semline.base.errors import SemlineError
from semline.model_files.header import ModelHeader
from semline.network.spec import NetworkSpec
from semline.network.weights import Network, build_network

_KEY = "semline.weights"
_SMALL = 4096  # values; not worth looking for


def _identity(values: Array) -> int:
    return hash((values.shape, values.tobytes()))


def find_weights(
    model: onnx.ModelProto, network: Network
) -> tuple[dict[str, str], list[onnx.TensorProto]]:
    """Metadata that says where each weight is in the graph, and the tensors to add for those that
    export folded away, such as batch normalisation's."""
    stored = {_identity(numpy_helper.to_array(t)): t.name for t in model.graph.initializer}
    places, leftovers = {}, []
    for name, tensor in network.state_dict().items():
        values = tensor.numpy()
        for transposed in (False, True) if values.size > _SMALL else ():
            if found := stored.get(_identity(values.T if transposed else values)):
                places[name] = (found, transposed)
        if name not in places:
            places[name] = (f"unused/{name}", False)
            leftovers.append(numpy_helper.from_array(values, places[name][0]))
    return {_KEY: json.dumps(places)}, leftovers


def load_exported_network(path: Path) -> tuple[Network, ModelHeader]:
    try:
        model = onnx.load(path, load_external_data=False)
        metadata = {entry.key: entry.value for entry in model.metadata_props}
        header = ModelHeader.from_metadata(metadata, path)
        stored = {
            t.name: numpy_helper.to_array(t) for t in model.graph.initializer if not t.external_data
        }
        state = {}
        for name, (place, transposed) in json.loads(metadata[_KEY]).items():
            values = (
                stored[place]
                if place in stored
                else stored[f"{place}_quantized"] * stored[f"{place}_scale"]
            )
            state[name] = torch.from_numpy(np.array(values.T if transposed else values))
        network = build_network(NetworkSpec.from_dict(header.network), load_pretrained=False)
        network.load_state_dict(state)
    except (DecodeError, KeyError, ValueError, RuntimeError, TypeError) as error:
        raise SemlineError(f"{path}: not a semline model, or a damaged one") from error
    return network.eval(), header
