"""A detector as a plain torch module, for a program that trains or differentiates through it."""

import os
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from semline.core.errors import SemlineError
from semline.core.model_files import locate_model
from semline.core.model_header import Decoding
from semline.detection.decoding import SCORE_RANGE, SNAPPING_SIDE, decode
from semline.network.images import resized, to_byte_range
from semline.network.onnx_weights import load_any_network
from semline.network.weights import Network
from semline.photos.reading import read_picture

_LEAST_STEP = 1e-6


def _with_gradient(decoded: Tensor, proposed: Tensor) -> Tensor:
    """[N, 4] decoded lines, whose ends slide along the frame as the proposed lines move."""
    ends = decoded.view(-1, 2, 2)
    start = proposed[:, None, :2]
    step = (proposed[:, None, 2:] - start).expand_as(ends)
    axis = (ends - 0.5).abs().argmax(-1, keepdim=True)  # of the coordinate that is 0 or 1
    gap, pace = (ends - start).gather(-1, axis), step.gather(-1, axis)
    # Snapping may have moved an end onto a side that the proposal is parallel to.
    pace = pace.where(pace.abs() > _LEAST_STEP, torch.inf)
    crossings = (start + gap / pace * step).flatten(1)
    return decoded + (crossings - crossings.detach())


def _calibrated(scores: Tensor, decoding: Decoding) -> Tensor:
    """`decoding.calibrate`, with gradients."""
    if decoding.calibration is None:
        return scores
    slope, intercept = decoding.calibration
    return (slope * scores.clamp(*SCORE_RANGE).logit() + intercept).sigmoid()


def _channels_last(image: Tensor) -> Tensor:
    """One image as a batch of floats from 0 to 1, in the networks' layout."""
    if not isinstance(image, Tensor) or image.ndim != 3 or len(image) != 3 or not image.numel():
        given = list(image.shape) if isinstance(image, Tensor) else type(image).__name__
        raise SemlineError(f"pass a [B, 3, H, W] tensor or a list of [3, H, W]; one is {given}")
    return to_byte_range(image.permute(1, 2, 0)[None]) / 255


class TorchDetector(nn.Module):
    """`network` proposes lines on its square, and `decoding` says how they are chosen."""

    def __init__(self, network: Network, decoding: Decoding) -> None:
        super().__init__()
        self.network, self.decoding = network, decoding

    def forward(self, images: Tensor | Sequence[Tensor]) -> list[dict[str, Tensor]]:
        """[B, 3, H, W] floats from 0 to 1, or a list of [3, H, W] of any sizes, to a dict for each:
        `lines` [N, 4] in its pixels, the primary one first, and their `scores` [N]."""
        photos = [_channels_last(image) for image in images]
        if not photos:
            return []
        squares = torch.cat([resized(photo, self.network.spec.head.image_size) for photo in photos])
        proposals = self.network.propose(squares)
        each = zip(photos, squares, proposals["lines"], proposals["scores"], strict=True)
        return [
            self._choose(photo[0], square, lines.float(), scores.float())
            for photo, square, lines, scores in each
        ]

    def _choose(
        self, photo: Tensor, square: Tensor, lines: Tensor, scores: Tensor
    ) -> dict[str, Tensor]:
        proposals = {"lines": lines.numpy(force=True), "scores": scores.numpy(force=True)}
        pixels = read_picture(square.clamp(0, 1).numpy(force=True), len(square)).pixels
        larger = None
        if self.decoding.snap:
            larger = read_picture(photo.clamp(0, 1).numpy(force=True), SNAPPING_SIDE).pixels
        unit_lines, indices = decode(proposals, pixels, self.decoding, photo=larger)
        chosen = torch.from_numpy(indices).to(lines.device)
        height, width = photo.shape[:2]
        size = lines.new_tensor([width, height, width, height])
        return {
            "lines": _with_gradient(lines.new_tensor(unit_lines), lines[chosen]) * size,
            "scores": _calibrated(scores[chosen], self.decoding),
        }


def load_network(model: str | os.PathLike[str] = "default") -> TorchDetector:
    """A model, as `Detector` takes it, as a torch module on the CPU and in evaluation mode."""
    network, header = load_any_network(locate_model(model, trainable=True))
    return TorchDetector(network, header.decoding).eval()
