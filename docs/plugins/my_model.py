"""A line model and a loss of your own: `semline train --config-dir conf model=votes loss=focal`."""

import torch
from torch import nn
from torchvision.ops import sigmoid_focal_loss

from semline.geometry.grid import cell_lines
from semline.network.dht import Hough
from semline.network.line_network import LineNetwork


class Votes(LineNetwork):
    """Each place on the backbone's first map votes for the lines through it."""

    def __init__(self, spec, load_pretrained, width, side):
        super().__init__(spec, load_pretrained)
        grid = spec.head.angles, spec.head.offsets
        self.layers = nn.Sequential(
            nn.Conv2d(self.backbone.channels[0], width, 3, padding=1),
            nn.ReLU(),
            nn.Upsample(side, mode="bilinear"),
            Hough(side, *grid),
            nn.BatchNorm2d(width),
            nn.Conv2d(width, 1, 3, padding=1),
        )
        nn.init.constant_(self.layers[-1].bias, -4)
        self.register_buffer("lines", torch.tensor(cell_lines(*grid)).float())

    def forward(self, images):
        """[B, S, S, 3] bytes to [B, cells] logits, which is what the loss is given."""
        maps = self.backbone(self.backbone.normalise(images))
        return self.layers(maps[0]).flatten(1).float()

    def propose(self, images):
        scores, cells = self(images).sigmoid().topk(16)
        return {"lines": self.lines[cells], "scores": scores}


class Focal:
    def __init__(self, gamma):
        self.gamma = gamma

    def __call__(self, logits, batch):
        return sigmoid_focal_loss(logits, batch["heat"], -1, self.gamma).sum(1).mean()
