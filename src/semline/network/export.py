"""Write a network as one ONNX file that `Detector` runs without torch."""

import logging
import os
import tempfile
import warnings
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from semline.errors import SemlineError
from semline.files import write_bytes
from semline.model_files import WEIGHTS_FILE, locate_model
from semline.model_header import ModelHeader
from semline.network.onnx_weights import find_weights
from semline.network.weights import Network, load_network

_OPSET = 20  # the first with GELU as one operator


class _Proposer(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.network.propose(image).values())


def _quantise(path: Path) -> None:
    """Eight-bit matrix products. Convolutions are faster left as they are."""
    model = onnx.load(path)
    graph = model.graph
    # Only initializers are quantised, and GridNet's pooling matrix is exported as a constant.
    factors = {node.input[1] for node in graph.node if node.op_type == "MatMul"}
    for node in [n for n in graph.node if n.op_type == "Constant" and n.output[0] in factors]:
        node.attribute[0].t.name = node.output[0]
        graph.initializer.append(node.attribute[0].t)
        graph.node.remove(node)
    # The last layer reads fractions of a cell, and costs next to nothing.
    exact = [node.name for node in graph.node if "/read/" in node.name]
    logging.disable(logging.WARNING)  # it advises a preprocessing that changes nothing here
    try:
        quantize_dynamic(
            model,
            path,
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=exact,
            per_channel=True,
            reduce_range=True,  # or sums overflow on CPUs without VNNI
        )
    finally:
        logging.disable(logging.NOTSET)


def export_network(network: Network, header: ModelHeader, out: Path, int8: bool) -> None:
    example = torch.zeros(1, header.image_size, header.image_size, 3, dtype=torch.uint8)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")  # about shapes becoming constants, which is the intent
        path = Path(folder, "model.onnx")
        torch.onnx.export(
            _Proposer(network).eval(),
            (example,),
            path,
            input_names=["image"],
            output_names=list(network.propose(example)),
            opset_version=_OPSET,
            dynamo=False,
        )
        places, leftovers = find_weights(onnx.load(path), network)
        if int8:
            _quantise(path)
        model = onnx.load(path)
    model.graph.initializer.extend(leftovers)
    onnx.helper.set_model_props(model, header.to_metadata() | places)
    write_bytes(out, model.SerializeToString())


def export(run: str | os.PathLike[str], out: str | os.PathLike[str], *, int8: bool = False) -> None:
    """Turn a trained run into one ONNX file. `int8` makes it smaller and faster on a CPU."""
    weights = locate_model(run, prefer=WEIGHTS_FILE)
    if weights.suffix != ".safetensors":
        raise SemlineError(f"{run}: is exported already")
    if Path(out).suffix != ".onnx":
        raise SemlineError(f"{out}: the name of an exported model ends in .onnx")
    export_network(*load_network(weights), Path(out), int8)
