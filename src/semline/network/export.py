"""Write a network as one ONNX file that `Detector` runs without torch."""

import logging
import os
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx_ir.passes.common import (
    ClearMetadataAndDocStringPass,
    CommonSubexpressionEliminationPass,
    DeduplicateHashedInitializersPass,
)
from onnxruntime.quantization import quantize_dynamic
from onnxscript import opset20
from torch import Tensor, nn

from semline.core.errors import SemlineError
from semline.core.files import digest, write_bytes
from semline.core.model_files import SOURCE_KEY, TORCH_SUFFIXES, locate_model
from semline.core.model_header import ModelHeader
from semline.network.onnx_weights import find_weights
from semline.network.weights import Network, load_network

_OPSET = 20  # the first with GELU as one operator
_LAST_LAYER_WIDTH = 4


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter and the quantiser give much advice, none of it for our users."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)


class _Proposer(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.network.propose(image).values())


def _quantised(model: onnx.ModelProto) -> onnx.ModelProto:
    """Eight-bit matrix products. Convolutions are faster left as they are."""
    # The last layers give fractions of a cell or of a pixel, and cost next to nothing.
    narrow = {t.name for t in model.graph.initializer if t.dims and t.dims[-1] <= _LAST_LAYER_WIDTH}
    exact = [node.name for node in model.graph.node if narrow.intersection(node.input)]
    with _quietly(), tempfile.TemporaryDirectory() as folder:
        quantize_dynamic(
            model,
            Path(folder, "model.onnx"),
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=exact,
            per_channel=True,
            reduce_range=True,  # or sums overflow on CPUs without VNNI
        )
        return onnx.load(Path(folder, "model.onnx"))


def _roi_pool(features: Any, regions: Any, scale: float, height: int, width: int) -> Any:
    """The exporter's own translation takes other arguments than torchvision gives it."""
    pooled = opset20.MaxRoiPool(
        features, regions, pooled_shape=[height, width], spatial_scale=scale
    )
    return pooled, pooled  # the second, the places of the maxima, is only for gradients


def trace(
    module: nn.Module, image: Tensor, outputs: list[str], any_size: bool = False
) -> onnx.ModelProto:
    free = torch.export.Dim.DYNAMIC
    try:
        with _quietly(), torch.no_grad():
            program = torch.onnx.export(
                module.eval(),
                (image,),
                input_names=["image"],
                output_names=outputs,
                dynamic_shapes=({1: free, 2: free},) if any_size else None,
                custom_translation_table={torch.ops.torchvision.roi_pool.default: _roi_pool},
                opset_version=_OPSET,
                dynamo=True,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        cause = str(error.__cause__ or error).splitlines()[0]
        raise SemlineError(f"the network cannot be written as ONNX: {cause}") from error
    assert program is not None
    # An ensemble's members may have the same first blocks.
    DeduplicateHashedInitializersPass()(program.model)
    CommonSubexpressionEliminationPass()(program.model)
    ClearMetadataAndDocStringPass()(program.model)  # it holds the paths of our source files
    return program.model_proto


def to_onnx(network: Network, int8: bool) -> onnx.ModelProto:
    side = network.spec.head.image_size
    example = torch.zeros(1, side, side, 3, dtype=torch.uint8)
    with torch.no_grad():
        model = trace(_Proposer(network), example, list(network.eval().propose(example)))
    places, folded = find_weights(model, network)
    model = _quantised(model) if int8 else model
    model.training_info.append(folded)
    onnx.helper.set_model_props(model, places)
    return model


def save_onnx(path: Path, model: onnx.ModelProto, header: ModelHeader, weights: Path) -> None:
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    metadata |= header.to_metadata() | {SOURCE_KEY: digest(weights)}
    onnx.helper.set_model_props(model, metadata)
    write_bytes(path, model.SerializeToString())


def export(run: str | os.PathLike[str], out: str | os.PathLike[str], *, int8: bool = False) -> None:
    """Turn a trained run into one ONNX file, with the run's own threshold.

    `int8` makes it smaller and faster on a CPU. A run that has a current ONNX file gives that one.
    """
    weights, best = locate_model(run, trainable=True), locate_model(run)
    if weights.suffix not in TORCH_SUFFIXES:
        raise SemlineError(f"{run}: is exported already")
    if Path(out).suffix != ".onnx":
        raise SemlineError(f"{out}: the name of an exported model ends in .onnx")
    if os.path.lexists(out):
        raise SemlineError(f"{out}: exists already; choose another name, or delete it")
    if best != weights:  # it is the one that was scored, and may be of code that we must not run
        graph = onnx.load(best)
        is_int8 = any(node.op_type == "MatMulInteger" for node in graph.graph.node)
        if int8 and not is_int8:
            graph = _quantised(graph)
        return write_bytes(Path(out), graph.SerializeToString())
    network, header = load_network(weights)
    save_onnx(Path(out), to_onnx(network, int8), header, weights)
