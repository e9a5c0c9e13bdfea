"""Several GridNets as one. Export computes once what their backbones have in common."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from semline.network.grid_peaks import LEVEL, LINE, OFFSETS, propose_peaks
from semline.network.gridnet import GridNet
from semline.network.images import resized, to_byte_range

_EPSILON = 1e-6


class Ensemble(nn.Module):
    """The members share a grid. The first sets the image's size and `mirror_average`."""

    def __init__(self, members: list[GridNet]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)
        self.spec = replace(members[0].spec, others=[member.spec for member in members[1:]])

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """As `GridNet.forward`, with the members' probabilities averaged."""
        images, results = to_byte_range(images), []
        for member in self.members:
            assert isinstance(member, GridNet)
            square = resized(images, member.spec.head.image_size)
            results.append(member.forward_normalised(member.backbone.normalise_byte_range(square)))
        outputs = torch.stack([cells for cells, _ in results])
        heat = outputs[..., LINE, None].sigmoid().clamp(_EPSILON, 1 - _EPSILON)
        # A member that sees no line in a cell has no say in where that line is.
        means = (outputs * heat).sum(0) / heat.sum(0)
        merged = [heat.mean(0).logit(), means[..., OFFSETS], means[..., LEVEL, None]]
        rolls = torch.stack([roll for _, roll in results])
        return torch.cat(merged, -1), rolls.softmax(-1).mean(0).log()

    def propose(self, images: Tensor) -> dict[str, Tensor]:
        return propose_peaks(self, images, self.spec.head)
