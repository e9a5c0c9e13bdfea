"""Write a network as one ONNX file that `Detector` runs without torch."""

import io
import logging
import os
import tempfile
import warnings
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from semline.base.errors import SemlineError
from semline.base.files import write_bytes
from semline.model_files.header import ModelHeader
from semline.model_files.locating import WEIGHTS_FILE, locate_model
from semline.network.onnx_weights import find_weights
from semline.network.weights import Network, load_network

_OPSET = 20  # the first with GELU as one operator


class _Proposer(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.network.propose(image).values())


def _quantised(model: onnx.ModelProto) -> onnx.ModelProto:
    """Eight-bit matrix products. Convolutions are faster left as they are."""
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
        with tempfile.TemporaryDirectory() as folder:
            quantize_dynamic(
                model,
                Path(folder, "model.onnx"),
                op_types_to_quantize=["MatMul"],
                nodes_to_exclude=exact,
                per_channel=True,
                reduce_range=True,  # or sums overflow on CPUs without VNNI
            )
            return onnx.load(Path(folder, "model.onnx"))
    finally:
        logging.disable(logging.NOTSET)


def trace(
    module: nn.Module, image: Tensor, outputs: list[str], any_size: bool = False
) -> onnx.ModelProto:
    buffer = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")  # about shapes becoming constants, which is the intent
        torch.onnx.export(
            module.eval(),
            (image,),
            buffer,  # type: ignore[arg-type]
            input_names=["image"],
            output_names=outputs,
            dynamic_axes={"image": {1: "height", 2: "width"}} if any_size else None,
            opset_version=_OPSET,
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())


def to_onnx(network: Network, int8: bool) -> onnx.ModelProto:
    side = network.spec.head.image_size
    example = torch.zeros(1, side, side, 3, dtype=torch.uint8)
    with torch.no_grad():
        model = trace(_Proposer(network), example, list(network.eval().propose(example)))
    places, leftovers = find_weights(model, network)
    model = _quantised(model) if int8 else model
    model.graph.initializer.extend(leftovers)
    onnx.helper.set_model_props(model, places)
    return model


def save_onnx(path: Path, model: onnx.ModelProto, header: ModelHeader) -> None:
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    onnx.helper.set_model_props(model, metadata | header.to_metadata())
    write_bytes(path, model.SerializeToString())


def export(run: str | os.PathLike[str], out: str | os.PathLike[str], *, int8: bool = False) -> None:
    """Turn a trained run into one ONNX file. `int8` makes it smaller and faster on a CPU."""
    weights = locate_model(run, prefer=WEIGHTS_FILE)
    if weights.suffix != ".safetensors":
        raise SemlineError(f"{run}: is exported already")
    if Path(out).suffix != ".onnx":
        raise SemlineError(f"{out}: the name of an exported model ends in .onnx")
    network, header = load_network(weights)
    save_onnx(Path(out), to_onnx(network, int8), header)
