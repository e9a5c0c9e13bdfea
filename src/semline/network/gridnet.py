"""GridNet, the shipped detectors: pool every line at once, then let the lines compete.

Line pooling is one fixed matrix product from the image plane onto `geometry.grid`. Convolutions on
that grid compare each line with its neighbours, which SLNet's separate candidates cannot do.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from semline.geometry.grid import cell_lines, cell_positions
from semline.network.backbone import Backbone
from semline.network.pooling import bilinear_taps
from semline.network.spec import NetworkSpec

STRIDE = 7  # image pixels for each pixel of the map that lines are pooled from
PEAK_WIDTH = 0.7  # the standard deviation, in cells, of the bump that marks a line
ROLL_RANGE = 20  # the camera's roll is classified into whole degrees within this range
_PROPOSALS = 16


def wrap(grid: Tensor, margin: int) -> Tensor:
    """Pad [B, C, angles, offsets]: half a turn later, a line is itself with its offset mirrored."""
    return torch.cat([grid[:, :, -margin:].flip(3), grid, grid[:, :, :margin].flip(3)], 2)


def _pooling_matrix(angles: int, offsets: int, side: int) -> Tensor:
    """[side * side, cells] weights that average a map along each cell's line."""
    lines = torch.tensor(cell_lines(angles, offsets)).float()
    indices, weights = bilinear_taps(lines, 2 * side, side, side)
    matrix = torch.zeros(len(lines), side * side, device=lines.device)
    return matrix.scatter_add_(
        1, indices.flatten(1), weights.flatten(1) / (2 * side)
    ).T.contiguous()


def _convolution(width: int, padding: tuple[int, int], dilation: int = 1) -> nn.Module:
    convolution = nn.Conv2d(width, width, 3, padding=padding, dilation=dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(width))


class _Neck(nn.Module):
    """Backbone features for meaning, plus raw pixels for position, on one map."""

    def __init__(self, channels: list[int], width: int) -> None:
        super().__init__()
        self.unfold = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(c), nn.Linear(c, 4 * width)) for c in channels
        )
        self.detail = nn.Conv2d(3, width, STRIDE, STRIDE)
        self.mix = nn.ModuleList(_convolution(width, padding=(1, 1)) for _ in range(2))

    def forward(self, pixels: Tensor, maps: list[Tensor]) -> Tensor:
        plane: Tensor = self.detail(pixels)
        for unfold, features in zip(self.unfold, maps, strict=True):
            fine = functional.pixel_shuffle(
                unfold(features.permute(0, 2, 3, 1)).permute(0, 3, 1, 2), 2
            )
            if fine.shape[2:] != plane.shape[2:]:
                fine = functional.interpolate(fine, plane.shape[2:], mode="bilinear")
            plane = plane + fine
        for convolution in self.mix:
            plane = plane + convolution(plane.relu())
        return plane.relu()


class _GridBlock(nn.Module):
    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.nearby = _convolution(width, padding=(0, dilation), dilation=dilation)
        self.strongest = nn.Conv2d(width, width, 1)

    def forward(self, grid: Tensor) -> Tensor:
        active = grid.relu()
        rivals = self.strongest(functional.adaptive_max_pool2d(active, 1))
        return grid + self.nearby(wrap(active, self.dilation)) + rivals


class GridNet(nn.Module):
    pooling: Tensor
    positions: Tensor

    def __init__(self, spec: NetworkSpec, load_pretrained: bool) -> None:
        super().__init__()
        head = spec.head
        self.spec = spec
        self.backbone = Backbone(spec.backbone, head.image_size, load_pretrained)
        self.neck = _Neck(self.backbone.channels, head.width)
        self.prior = nn.Parameter(torch.zeros(1, head.width, head.angles, head.offsets))
        self.blocks = nn.Sequential(*(_GridBlock(head.width, d) for d in (1, 2, 4, 1)))
        self.read = nn.Linear(head.width, 4)
        deepest = self.backbone.channels[-1]
        self.roll = nn.Sequential(
            nn.LayerNorm(deepest),
            nn.Linear(deepest, 128),
            nn.GELU(),
            nn.Linear(128, 2 * ROLL_RANGE + 1),
        )
        with torch.no_grad():
            self.read.weight.mul_(0.1)
            self.read.bias.copy_(torch.tensor([-5.0, 0, 0, 0]))  # nearly every cell is empty
        matrix = _pooling_matrix(head.angles, head.offsets, head.image_size // STRIDE)
        self.register_buffer("pooling", matrix, persistent=False)
        positions = torch.tensor(cell_positions(head.angles, head.offsets)).float()
        self.register_buffer("positions", positions, persistent=False)

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """[B, S, S, 3] bytes to [B, cells, 4] readings and [B, rolls] logits.

        A cell reads: the logit of a line there, the step to that line in rows and in columns, and
        the logit that the line is level in the world.
        """
        pixels = self.backbone.normalise(images)
        maps = self.backbone(pixels)
        pooled = self.neck(pixels, maps).flatten(2) @ self.pooling
        grid = self.blocks(pooled.view(-1, *self.prior.shape[1:]) + self.prior)
        roll = self.roll(maps[-1].permute(0, 2, 3, 1)).float().mean((1, 2))
        with torch.autocast(images.device.type, enabled=False):
            return self.read(grid.float().relu().flatten(2).transpose(1, 2)), roll

    def _read_both_ways(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """The mean of the readings for the images and for their mirror images."""
        readings, roll = self(torch.cat([images, images.flip(2)]))
        (straight, mirrored), (roll, mirrored_roll) = readings.chunk(2), roll.chunk(2)
        grid = mirrored.view(-1, self.spec.head.angles, self.spec.head.offsets, 4)
        # Mirroring reverses the angles. The first row becomes itself half a turn later.
        first = grid[:, :1].flip(2) * grid.new_tensor([1, -1, -1, 1])
        others = grid[:, 1:].flip(1) * grid.new_tensor([1, -1, 1, 1])
        restored = torch.cat([first, others], 1).flatten(1, 2)
        return (straight + restored) / 2, (roll + mirrored_roll.flip(1)) / 2

    def propose(self, images: Tensor) -> dict[str, Tensor]:
        """The strongest peaks: `lines` [B, N, 4], `scores` and `level` [B, N], and `roll`."""
        head = self.spec.head
        readings, roll = self._read_both_ways(images) if head.mirror_average else self(images)
        heat = wrap(readings[..., 0].sigmoid().view(-1, 1, head.angles, head.offsets), 1)
        is_peak = functional.max_pool2d(heat, 3, 1, (0, 1)) == heat[:, :, 1:-1]
        # A peak is lower when its place is uncertain, but the mass around it stays the same.
        mass = functional.avg_pool2d(heat, 3, 1, (0, 1)) * 9 / (2 * math.pi * PEAK_WIDTH**2)
        scores, cells = (mass * is_peak).flatten(1).topk(_PROPOSALS)
        peaks = readings.gather(1, cells[..., None].expand(-1, -1, 4))
        return {
            "lines": self._lines_at(self.positions[cells] + peaks[..., 1:3]),
            "scores": scores.clamp(max=1),
            "level": peaks[..., 3].sigmoid(),
            "roll": roll.softmax(-1),
        }

    def _lines_at(self, positions: Tensor) -> Tensor:
        """The inverse of `geometry.grid.to_grid`, inside the graph so that it is exported."""
        normal = positions[..., 0] * (math.pi / self.spec.head.angles)
        cos, sin = normal.cos(), normal.sin()
        offset = (positions[..., 1] + 0.5) * (2 / self.spec.head.offsets) - 1
        distance = offset * (cos.abs() + sin.abs()) / 2
        x, y = 0.5 + distance * cos, 0.5 + distance * sin
        return torch.stack([x, y, x + sin, y - cos], -1)
