"""The Deep Hough Transform (Zhao, Han, Zhang, Xu and Cheng, TPAMI 2021), on `geometry.grid`.

Each level of a feature pyramid is summed along every line, and convolved in the space of lines.
The levels are joined, each cell is scored, and a line is the centroid of a patch of warm cells.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from semline.geometry.grid import cell_lines
from semline.network.grid_peaks import PEAK_WIDTH, lines_at, wrap
from semline.network.line_network import LineNetwork
from semline.network.spec import NetworkSpec

_PROPOSALS = 16
_WIDEST_PATCH = 12  # cells from its peak; a patch that reaches farther is cut there
_LINES_A_GATHER = 500  # in ONNX, which holds every gathered feature at once


def _convolution(inputs: int, outputs: int, size: int, padding: tuple[int, int]) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, padding=padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class Hough(nn.Module):
    """[B, C, side, side] maps to [B, C, angles, offsets] means along each cell's line."""

    pixels: Tensor

    def __init__(self, side: int, angles: int, offsets: int) -> None:
        super().__init__()
        self.grid = angles, offsets
        starts, ends = torch.tensor(cell_lines(angles, offsets))[:, None].split(2, -1)
        shares = (torch.arange(side)[:, None] + 0.5) / side
        points = starts + shares * (ends - starts)  # [cells, side, 2]
        columns, rows = (points * side).long().clamp(0, side - 1).unbind(-1)
        self.register_buffer("pixels", rows * side + columns, persistent=False)

    def forward(self, maps: Tensor) -> Tensor:
        batch, channels = maps.shape[:2]
        table = maps.flatten(0, 1).flatten(1).T.contiguous().float()  # a row for each pixel
        if torch.onnx.is_in_onnx_export():  # ONNX would spell embedding_bag as a loop
            means = torch.cat([table[part].mean(1) for part in self.pixels.split(_LINES_A_GATHER)])
        else:
            means = functional.embedding_bag(self.pixels, table, mode="mean")
        grid = means.view(*self.grid, batch, channels).permute(2, 3, 0, 1)
        return grid.contiguous(memory_format=torch.channels_last)


class _HoughLevel(nn.Module):
    def __init__(self, inputs: int, width: int, hough: Hough) -> None:
        super().__init__()
        self.smooth = nn.Conv2d(inputs, inputs, 3, padding=1)
        self.narrow = _convolution(inputs, width, 1, (0, 0))
        self.hough = hough
        self.context = nn.ModuleList(_convolution(width, width, 3, (0, 1)) for _ in range(2))

    def forward(self, maps: Tensor) -> Tensor:
        grid: Tensor = self.hough(self.narrow(self.smooth(maps)))
        for convolution in self.context:
            grid = convolution(wrap(grid, 1))
        return grid


def patch_centroids(heat: Tensor, floor: float) -> tuple[Tensor, Tensor]:
    """The connected patches of [B, angles, offsets] heat above `floor`, the hottest first:
    [B, N, 2] rows and columns of their centroids, and [B, N] sums of their heat."""
    angles, offsets = heat.shape[1:]
    is_warm = heat > floor
    # Every cell has a rank of its own, and the highest in a patch spreads over it.
    ranks = heat.flatten(1).argsort().argsort().view_as(heat).float() + 1
    labels = ranks * is_warm
    for _ in range(_WIDEST_PATCH):
        labels = functional.max_pool2d(wrap(labels[:, None], 1), 3, 1, (0, 1))[:, 0] * is_warm
    peaks, cells = (ranks * (labels == ranks)).flatten(1).topk(_PROPOSALS)
    members = (labels[:, None] == peaks[..., None, None]) & is_warm[:, None]  # [B, N, ...]

    rows = torch.arange(angles, device=heat.device).view(-1, 1)
    columns = torch.arange(offsets, device=heat.device).float()
    # A patch may cross from the last row into the first, where the columns are mirrored.
    turns = ((cells[..., None, None] // offsets - rows) / angles).round()
    rows = rows + turns * angles
    columns = torch.where(turns == 0, columns, offsets - 1 - columns)
    sums = torch.stack([(members * place).sum((2, 3)) for place in (rows, columns)], -1)
    sizes = members.sum((2, 3)).clamp(min=1)
    return sums / sizes[..., None], (members * heat[:, None]).sum((2, 3))


class DeepHough(LineNetwork):
    def __init__(
        self,
        spec: NetworkSpec,
        load_pretrained: bool,
        pyramid_width: int,
        hough_width: int,
        floor: float,
    ) -> None:
        super().__init__(spec, load_pretrained)
        head, self.floor = spec.head, floor
        self.lateral = nn.ModuleList(nn.Conv2d(c, pyramid_width, 1) for c in self.backbone.channels)
        with torch.no_grad():
            maps = self.backbone.eval()(torch.zeros(1, 3, head.image_size, head.image_size))
        self.backbone.train()
        sides = [features.shape[-1] for features in maps]
        # A coarser map tells fewer offsets apart.
        offsets = [max(head.offsets * side // sides[0], head.offsets // 4, 1) for side in sides]
        self.levels = nn.ModuleList(
            _HoughLevel(pyramid_width, hough_width, Hough(side, head.angles, count))
            for side, count in zip(sides, offsets, strict=True)
        )
        self.read = nn.Linear(len(sides) * hough_width, 1)
        nn.init.constant_(self.read.bias, -6)  # nearly every cell is empty

    def forward(self, images: Tensor) -> Tensor:
        """[B, S, S, 3] bytes to [B, cells] logits."""
        maps = self.backbone(self.backbone.normalise(images))
        pyramid = [lateral(features) for lateral, features in zip(self.lateral, maps, strict=True)]
        for finer in reversed(range(len(pyramid) - 1)):
            size = pyramid[finer].shape[2:]
            coarser = functional.interpolate(pyramid[finer + 1], size, mode="bilinear")
            pyramid[finer] = pyramid[finer] + coarser
        size = (self.spec.head.angles, self.spec.head.offsets)
        grids = [
            functional.interpolate(level(features), size, mode="bilinear")
            for level, features in zip(self.levels, pyramid, strict=True)
        ]
        with torch.autocast(images.device.type, enabled=False):
            joined = torch.cat([grid.float() for grid in grids], 1)
            return self.read(joined.permute(0, 2, 3, 1)).flatten(1)

    def propose(self, images: Tensor) -> dict[str, Tensor]:
        head = self.spec.head
        heat = self(images).sigmoid().view(-1, head.angles, head.offsets)
        centroids, masses = patch_centroids(heat, self.floor)
        lines_held = masses / (2 * math.pi * PEAK_WIDTH**2)  # by the heat that one line is given
        return {"lines": lines_at(centroids, head), "scores": 1 - (-lines_held).exp()}
