"""Several GridNets as one. Export computes once what their backbones have in common."""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from semline.network.grid_peaks import LEVEL, LINE, OFFSETS, propose_peaks
from semline.network.gridnet import GridNet

_EPSILON = 1e-6


def _resized(images: Tensor, side: int) -> Tensor:
    if images.shape[1] == side:
        return images
    planes = images.permute(0, 3, 1, 2).float()
    return functional.interpolate(planes, side, mode="bilinear", antialias=True).permute(0, 2, 3, 1)


class Ensemble(nn.Module):
    """The members share a grid. The first sets the image's size and `mirror_average`."""

    def __init__(self, members: list[GridNet]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)
        self.spec = replace(members[0].spec, others=[member.spec for member in members[1:]])

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """As `GridNet.forward`, with the members' probabilities averaged."""
        sides = [spec.head.image_size for spec in (self.spec, *self.spec.others)]
        results = [
            member(_resized(images, side)) for member, side in zip(self.members, sides, strict=True)
        ]
        outputs = torch.stack([cells for cells, _ in results])
        heat = outputs[..., LINE, None].sigmoid().clamp(_EPSILON, 1 - _EPSILON)
        # A member that sees no line in a cell has no say in where that line is.
        means = (outputs * heat).sum(0) / heat.sum(0)
        merged = [heat.mean(0).logit(), means[..., OFFSETS], means[..., LEVEL, None]]
        rolls = torch.stack([roll for _, roll in results])
        return torch.cat(merged, -1), rolls.softmax(-1).mean(0).log()

    def propose(self, images: Tensor) -> dict[str, Tensor]:
        return propose_peaks(self, images, self.spec.head)
