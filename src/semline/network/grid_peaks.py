"""From what a network outputs for each cell of `geometry.grid` to its strongest lines."""

import math
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from semline.network.spec import HeadSpec

LINE, OFFSETS, LEVEL = 0, slice(1, 3), 3  # of a cell's outputs
PEAK_WIDTH = 0.7  # the standard deviation, in cells, of the bump that marks a line
_PROPOSALS = 16

Forward = Callable[[Tensor], tuple[Tensor, Tensor]]


def wrap(grid: Tensor, margin: int) -> Tensor:
    """Pad [B, C, angles, offsets]: half a turn later, a line is itself with its offset mirrored."""
    return torch.cat([grid[:, :, -margin:].flip(3), grid, grid[:, :, :margin].flip(3)], 2)


def _mirror_average(network: Forward, images: Tensor, head: HeadSpec) -> tuple[Tensor, Tensor]:
    """The mean of the outputs for the images and for their mirror images."""
    outputs, roll = network(torch.cat([images, images.flip(2)]))
    straight, mirrored = outputs.chunk(2)
    roll, mirrored_roll = roll.chunk(2)
    grid = mirrored.view(-1, head.angles, head.offsets, 4)
    # Mirroring reverses the angles. The first row becomes itself half a turn later.
    first = grid[:, :1].flip(2) * grid.new_tensor([1, -1, -1, 1])
    others = grid[:, 1:].flip(1) * grid.new_tensor([1, -1, 1, 1])
    restored = torch.cat([first, others], 1).flatten(1, 2)
    return (straight + restored) / 2, (roll + mirrored_roll.flip(1)) / 2


def lines_at(positions: Tensor, head: HeadSpec) -> Tensor:
    """The inverse of `geometry.grid.to_grid`, inside the graph so that it is exported."""
    normal = positions[..., 0] * (math.pi / head.angles)
    cos, sin = normal.cos(), normal.sin()
    offset = (positions[..., 1] + 0.5) * (2 / head.offsets) - 1
    distance = offset * (cos.abs() + sin.abs()) / 2
    x, y = 0.5 + distance * cos, 0.5 + distance * sin
    return torch.stack([x, y, x + sin, y - cos], -1)


def propose_peaks(network: Forward, images: Tensor, head: HeadSpec) -> dict[str, Tensor]:
    """The strongest peaks: `lines` [B, N, 4], `scores` and `level` [B, N], and `roll`."""
    outputs, roll = (
        _mirror_average(network, images, head) if head.mirror_average else network(images)
    )
    heat = wrap(outputs[..., LINE].sigmoid().view(-1, 1, head.angles, head.offsets), 1)
    is_peak = functional.max_pool2d(heat, 3, 1, (0, 1)) == heat[:, :, 1:-1]
    # A peak is lower when its place is uncertain, but the mass around it stays the same.
    mass = functional.avg_pool2d(heat, 3, 1, (0, 1)) * 9 / (2 * math.pi * PEAK_WIDTH**2)
    scores, cells = (mass * is_peak).flatten(1).topk(_PROPOSALS)
    peaks = outputs.gather(1, cells[..., None].expand(-1, -1, 4))
    positions = torch.stack([cells // head.offsets, cells % head.offsets], -1) + peaks[..., OFFSETS]
    return {
        "lines": lines_at(positions, head),
        "scores": scores.clamp(max=1),
        "level": peaks[..., LEVEL].sigmoid(),
        "roll": roll.softmax(-1),
    }
