"""Run the exported edge network, with no torch."""

import json

import numpy as np

from semline.core.arrays import Array
from semline.core.model_files import SHIPPED
from semline.core.onnx_sessions import open_session
from semline.segmentation.partition import RegionSettings

SHIPPED_MODEL = SHIPPED / "boundaries.npz"
_STRIDE = 16  # of the network's deepest features


def pad_to_stride(pixels: Array) -> Array:
    """By mirroring: a repeated last row would look like another texture, behind a boundary."""
    height, width = pixels.shape[:2]
    return np.pad(pixels, ((0, -height % _STRIDE), (0, -width % _STRIDE), (0, 0)), "symmetric")


def shipped_edge_network() -> tuple[bytes, RegionSettings]:
    """Its ONNX graph and its settings, which are two parts of the shipped boundary model."""
    with np.load(SHIPPED_MODEL) as stored:
        header = json.loads(stored["header"].tobytes())
        return stored["edges"].tobytes(), RegionSettings(**header["regions"])


class EdgeFinder:
    def __init__(self, graph: bytes, name: object = "the edge network") -> None:
        self.session = open_session(graph, name)

    def __call__(self, pixels: Array) -> tuple[Array, Array]:
        """[H, W] probabilities of a boundary, and an [h, w, C] map of features."""
        edges, features = self.session.run(None, {"image": pad_to_stride(pixels)[None]})
        height, width = pixels.shape[:2]
        return edges[0, :height, :width], features[0]
