"""EdgeNet: for each pixel, the probability that a person would draw a boundary there."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from semline.network.backbone import Backbone
from semline.network.spec import BackboneSpec

_FINEST_STRIDE = 2


def _layer(inputs: int, outputs: int, size: int) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, padding="same", bias=False), nn.BatchNorm2d(outputs)
    )


class EdgeNet(nn.Module):
    """A feature pyramid, read out at full resolution. Sides must be multiples of 16."""

    def __init__(self, backbone: BackboneSpec, width: int, crop: int) -> None:
        super().__init__()
        self.backbone = Backbone(backbone, crop, backbone.pretrained)
        self.narrow = nn.ModuleList(_layer(c, width, 1) for c in self.backbone.channels)
        self.mix = nn.ModuleList(_layer(width, width, 3) for _ in self.backbone.channels)
        self.read = nn.Conv2d(width, _FINEST_STRIDE**2, 3, padding=1)
        with torch.no_grad():
            self.read.weight.mul_(0.1)
            self.read.get_parameter("bias").fill_(-3)  # most pixels are on no boundary

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """[B, H, W, 3] bytes to [B, H, W] logits, and the deepest features as [B, h, w, C]."""
        maps = self.backbone(self.backbone.normalise(images))
        plane = None
        for features, narrow, mix in reversed(list(zip(maps, self.narrow, self.mix, strict=True))):
            lateral = narrow(features)
            if plane is not None:
                lateral = lateral + functional.interpolate(plane, scale_factor=2, mode="bilinear")
            plane = mix(lateral.relu()).relu()
        logits = functional.pixel_shuffle(self.read(plane), _FINEST_STRIDE)
        return logits[:, 0].float(), maps[-1].permute(0, 2, 3, 1)
