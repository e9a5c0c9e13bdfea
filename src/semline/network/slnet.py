"""SLNet (Lee, Kim, Lee and Kim, ICCV 2017): classify and refine candidate lines."""

import torch
from torch import Tensor, nn

from semline.core.errors import SemlineError
from semline.geometry.candidates import candidate_lines
from semline.network.line_network import LineNetwork
from semline.network.plugins import build_part
from semline.network.pooling import Pooling
from semline.network.spec import OWN_POOLINGS, NetworkSpec, PoolingSpec

_LINES_A_PASS = 256  # keeps the pooled features of a pass small enough to stay near the cache
_FEATURE_RMS = 0.5


def _poolings(spec: PoolingSpec, channels: list[int]) -> list[Pooling]:
    """One for each of the last `spec.scales` maps."""
    if spec.scales > len(channels):
        raise SemlineError(f"pooling.scales: the backbone gives only {len(channels)}")
    target, options = OWN_POOLINGS.get(spec.kind, spec.kind), spec.options or {}
    return [
        build_part(target, Pooling, channels=count, points=spec.points, **options)
        for count in channels[-spec.scales :]
    ]


class SLNet(LineNetwork):
    candidates: Tensor

    def __init__(self, spec: NetworkSpec, load_pretrained: bool) -> None:
        super().__init__(spec, load_pretrained)
        assert spec.pooling is not None
        poolings = _poolings(spec.pooling, self.backbone.channels)
        self.poolings = nn.ModuleList(poolings)
        sizes = [pooling.width for pooling in poolings]
        width = spec.head.width
        # Unit-length features are too faint for the paper's learning rate without a gain.
        self.gains = nn.Parameter(torch.ones(len(sizes)))
        self.fc1, self.fc2 = nn.Linear(sum(sizes), width), nn.Linear(width, width)
        self.classify = nn.Linear(width, 2)
        self.regress = nn.Linear(width, 4) if spec.regression else None
        layers = [self.fc1, self.fc2, self.classify, self.regress]
        deviations = [(2 / sum(sizes)) ** 0.5, (2 / width) ** 0.5, 0.01, 0.001]
        for layer, std in zip(layers, deviations, strict=True):
            if layer is not None:
                nn.init.normal_(layer.weight, std=std)
                nn.init.zeros_(layer.bias)
        candidates = torch.tensor(candidate_lines()).float()
        self.register_buffer("candidates", candidates, persistent=False)

    def _head(self, maps: list[Tensor], lines: Tensor) -> tuple[Tensor, Tensor]:
        parts = []
        maps = maps[-len(self.poolings) :]
        for gain, pooling, features in zip(self.gains, self.poolings, maps, strict=True):
            pooled = pooling(features, lines)
            length = torch.linalg.vector_norm(pooled, dim=-1, keepdim=True).clamp(min=1e-6)
            factor = gain * _FEATURE_RMS * int(pooled.shape[-1]) ** 0.5 / length
            parts.append((pooled * factor).to(features.dtype))
        hidden = self.fc2(self.fc1(torch.cat(parts, -1)).relu()).relu()
        # Ranking 1,308 candidates needs more digits than bf16 has.
        with torch.autocast(hidden.device.type, enabled=False):
            hidden = hidden.float()
            offsets = self.regress(hidden) if self.regress else torch.zeros_like(lines)
            return self.classify(hidden), offsets

    def forward(self, images: Tensor, lines: Tensor) -> tuple[Tensor, Tensor]:
        """[B, S, S, 3] bytes and [B, N, 4] lines to [B, N, 2] logits and [B, N, 4] offsets.

        Class 1 is "semantic". Offsets are in units of `head.offset_unit` of the image's side.
        """
        return self._head(self.backbone(self.backbone.normalise(images)), lines)

    def propose(self, images: Tensor) -> dict[str, Tensor]:
        """Every candidate, moved as in Eq. 7: `lines` [B, N, 4] and `scores` [B, N]."""
        maps = self.backbone(self.backbone.normalise(images))
        lines = self.candidates.expand(images.shape[0], -1, -1)
        passes = [self._head(maps, part) for part in lines.split(_LINES_A_PASS, 1)]
        logits, offsets = (torch.cat(outputs, 1) for outputs in zip(*passes, strict=True))
        return {
            "lines": lines + offsets * self.spec.head.offset_unit,
            "scores": logits.softmax(-1)[..., 1],
        }
