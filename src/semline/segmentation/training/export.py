"""Write EdgeNet as an ONNX graph for pictures of any size."""

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from semline.network.export import trace
from semline.segmentation.training.edgenet import EdgeNet


class _WithSigmoid(nn.Module):
    def __init__(self, network: EdgeNet) -> None:
        super().__init__()
        self.network = network

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        logits, features = self.network(image)
        return logits.sigmoid(), features


def export_edge_network(network: EdgeNet) -> bytes:
    example = torch.zeros(1, 64, 64, 3, dtype=torch.uint8)
    model = trace(_WithSigmoid(network.cpu()), example, ["edges", "features"], any_size=True)
    # Weights of half precision give the same maps, and compress to little over half the size.
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT:
            values = numpy_helper.to_array(tensor).astype(np.float16).astype(np.float32)
            tensor.CopyFrom(numpy_helper.from_array(values, tensor.name))
    return bytes(model.SerializeToString())
