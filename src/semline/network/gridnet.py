"""GridNet, the shipped detectors: pool every line at once, then let the lines compete.

Line pooling is one fixed matrix product from the image plane onto `geometry.grid`. Convolutions on
that grid compare each line with its neighbours, which SLNet's separate candidates cannot do.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from semline.geometry.grid import cell_lines
from semline.network.grid_peaks import propose_peaks, wrap
from semline.network.line_network import LineNetwork
from semline.network.pooling import bilinear_taps
from semline.network.spec import NetworkSpec
from semline.network.symmetry import Symmetry

STRIDE = 7  # image pixels for each pixel of the map that lines are pooled from
ROLL_RANGE = 20  # the camera's roll is classified into whole degrees within this range


def _pooling_matrix(angles: int, offsets: int, side: int) -> Tensor:
    """[side * side, cells] weights that average a map along each cell's line."""
    lines = torch.tensor(cell_lines(angles, offsets)).float()
    indices, weights = bilinear_taps(lines, 2 * side, side, side)
    matrix = torch.zeros(len(lines), side * side, device=lines.device)
    matrix.scatter_add_(1, indices.flatten(1), weights.flatten(1) / (2 * side))
    return matrix.T.contiguous()


def _convolution(width: int, padding: tuple[int, int], dilation: int = 1) -> nn.Module:
    convolution = nn.Conv2d(width, width, 3, padding=padding, dilation=dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(width))


class _Neck(nn.Module):
    """Backbone features for meaning, plus raw pixels for position, on one map."""

    def __init__(self, channels: list[int], width: int, dropout: float) -> None:
        super().__init__()
        self.unfold = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(c), nn.Linear(c, 4 * width)) for c in channels
        )
        self.dropout = dropout
        self.detail = nn.Conv2d(3, width, STRIDE, STRIDE)
        self.mix = nn.ModuleList(_convolution(width, padding=(1, 1)) for _ in range(2))

    def forward(self, pixels: Tensor, maps: list[Tensor]) -> Tensor:
        plane: Tensor = self.detail(pixels)
        for unfold, features in zip(self.unfold, maps, strict=True):
            normalise, project = unfold.children()
            tokens = normalise(features.permute(0, 2, 3, 1))
            if self.training and self.dropout:  # of whole channels, as neighbours are much alike
                mask = functional.dropout(torch.ones_like(tokens[:, :1, :1]), self.dropout)
                tokens = tokens * mask
            fine = functional.pixel_shuffle(project(tokens).permute(0, 3, 1, 2), 2)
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
        global_context = self.strongest(functional.adaptive_max_pool2d(active, 1))
        return grid + self.nearby(wrap(active, self.dilation)) + global_context


class GridNet(LineNetwork):
    pooling: Tensor

    def __init__(self, spec: NetworkSpec, load_pretrained: bool) -> None:
        super().__init__(spec, load_pretrained)
        head = spec.head
        self.neck = _Neck(self.backbone.channels, head.width, head.dropout)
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
        self.symmetry = Symmetry(head.width, head.angles, head.offsets) if head.symmetry else None

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """[B, S, S, 3] bytes to [B, cells, 4] outputs and [B, rolls] logits.

        A cell has the logit of a line there, the offsets to that line in rows and in columns, and
        the logit that the line is level in the world.
        """
        return self.forward_normalised(self.backbone.normalise(images))

    def forward_normalised(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        maps = self.backbone(pixels)
        pooled = self.neck(pixels, maps).flatten(2) @ self.pooling
        grid = pooled.view(-1, *self.prior.shape[1:]) + self.prior
        if self.symmetry:
            grid = grid + self.symmetry(maps[-1])
        grid = self.blocks(grid)
        roll = self.roll(maps[-1].permute(0, 2, 3, 1)).float().mean((1, 2))
        with torch.autocast(pixels.device.type, enabled=False):
            return self.read(grid.float().relu().flatten(2).transpose(1, 2)), roll

    def propose(self, images: Tensor) -> dict[str, Tensor]:
        return propose_peaks(self, images, self.spec.head)
