"""Fixed-size features for lines: [B, C, H, W] maps and [B, N, 4] lines give [B, N, M * C]."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchvision.ops import roi_pool

from semline.core.errors import SemlineError


def bilinear_taps(lines: Tensor, points: int, height: int, width: int) -> tuple[Tensor, Tensor]:
    """[..., points, 4] flat indices and weights of the four pixels around each sampled point."""
    share = torch.linspace(0, 1, points, device=lines.device)
    x = (lines[..., 0:1] + share * (lines[..., 2:3] - lines[..., 0:1])) * width - 0.5
    y = (lines[..., 1:2] + share * (lines[..., 3:4] - lines[..., 1:2])) * height - 0.5
    # Every line ends on the frame, where padding with zeros would halve the features.
    x, y = x.clamp(0, width - 1), y.clamp(0, height - 1)
    left, top = x.floor(), y.floor()
    right, bottom = (left + 1).clamp(max=width - 1), (top + 1).clamp(max=height - 1)
    across, down = x - left, y - top
    rows = torch.stack([top, top, bottom, bottom], -1)
    columns = torch.stack([left, right, left, right], -1)
    weights = [(1 - down) * (1 - across), (1 - down) * across, down * (1 - across), down * across]
    return (rows * width + columns).long(), torch.stack(weights, -1)


def pool_lines(features: Tensor, lines: Tensor, points: int) -> Tensor:
    """Eq. 5, as a weighted sum of four table rows for each point. Autograd gives Eq. 6."""
    batch, channels, height, width = features.shape
    indices, weights = bilinear_taps(lines, points, height, width)
    indices = indices + torch.arange(batch, device=lines.device).view(-1, 1, 1, 1) * height * width
    indices, weights = indices.view(-1, 4), weights.view(-1, 4)
    table = features.permute(0, 2, 3, 1).reshape(-1, channels).float()
    if torch.onnx.is_in_onnx_export():  # ONNX would spell embedding_bag as a loop
        pooled = (weights[:, None] @ table[indices])[:, 0]
    else:
        pooled = functional.embedding_bag(indices, table, per_sample_weights=weights, mode="sum")
    return pooled.view(batch, lines.shape[1], -1)


def pool_boxes(features: Tensor, lines: Tensor, points: int) -> Tensor:
    """The paper's `rect` ablation: RoI max pooling over each line's bounding box."""
    batch, count = lines.shape[:2]
    starts, ends = lines[..., :2], lines[..., 2:]
    boxes = torch.cat([torch.minimum(starts, ends), torch.maximum(starts, ends)], -1)
    image = torch.arange(batch, device=lines.device).view(-1, 1, 1).expand(-1, count, 1)
    regions = torch.cat([image.float(), boxes * (int(features.shape[-1]) - 1)], -1).view(-1, 5)
    pooled: Tensor = roi_pool(features.float().contiguous(), regions, math.isqrt(points))
    return pooled.view(batch, count, -1)


class Pooling(nn.Module):
    """Pools one feature map. A subclass may learn, and sets `width` if its output has another."""

    def __init__(self, channels: int, points: int) -> None:
        super().__init__()
        self.points, self.width = points, points * channels

    def forward(self, features: Tensor, lines: Tensor) -> Tensor:
        """[B, C, H, W] features and [B, N, 4] lines in the unit square to [B, N, width]."""
        raise NotImplementedError


class LinePooling(Pooling):
    def forward(self, features: Tensor, lines: Tensor) -> Tensor:
        return pool_lines(features, lines, self.points)


class BoxPooling(Pooling):
    def __init__(self, channels: int, points: int) -> None:
        if math.isqrt(points) ** 2 != points:
            raise SemlineError("pooling.points: box pooling needs a square number")
        super().__init__(channels, points)

    def forward(self, features: Tensor, lines: Tensor) -> Tensor:
        return pool_boxes(features, lines, self.points)
