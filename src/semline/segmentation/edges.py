"""Run the exported edge network, with no torch."""

import numpy as np

from semline.core.arrays import Array
from semline.core.onnx_sessions import open_session

STRIDE = 16  # of the network's deepest features


def pad_to_stride(pixels: Array) -> Array:
    """By mirroring: a repeated last row would look like another texture, behind a boundary."""
    height, width = pixels.shape[:2]
    return np.pad(pixels, ((0, -height % STRIDE), (0, -width % STRIDE), (0, 0)), "symmetric")


class EdgeFinder:
    def __init__(self, graph: bytes, name: object) -> None:
        self.session = open_session(graph, name)

    def __call__(self, pixels: Array) -> tuple[Array, Array]:
        """[H, W] chances of a boundary, and an [h, w, C] map of features."""
        edges, features = self.session.run(None, {"image": pad_to_stride(pixels)[None]})
        return edges[0, : pixels.shape[0], : pixels.shape[1]], features[0]
