"""How well a scene matches its mirror image, which pooling along a line cannot tell."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_DISTANCES = torch.linspace(0.1, 0.8, 8)  # from the axis, in half widths


def _column_similarity(features: Tensor) -> Tensor:
    """[B, W, H, C] to the [B, W, W] cosines between columns, without what they all share."""
    columns = (features - features.mean(1, keepdim=True)).flatten(2)
    columns = functional.normalize(columns, dim=2, eps=1e-3)
    return columns @ columns.transpose(1, 2)


class Symmetry(nn.Module):
    """Features for the grid's vertical and horizontal lines as axes of symmetry."""

    pairs: Tensor
    rows: Tensor

    def __init__(self, width: int, angles: int, offsets: int) -> None:
        super().__init__()
        axes = (torch.arange(offsets) + 0.5) * 2 / offsets - 1
        pairs = torch.stack([axes - _DISTANCES[:, None], axes + _DISTANCES[:, None]], -1)
        self.register_buffer("pairs", pairs, persistent=False)
        self.register_buffer("rows", torch.eye(angles)[:, [0, angles // 2]], persistent=False)
        last = nn.Conv1d(2 * width, 2 * width, 1, groups=2, bias=False)
        nn.init.zeros_(last.weight)  # so that it can be added to a trained network
        self.embed = nn.Sequential(
            nn.BatchNorm1d(2 * len(_DISTANCES)),
            nn.Conv1d(2 * len(_DISTANCES), 2 * width, 3, padding=1, groups=2),
            nn.ReLU(),
            last,
        )

    def forward(self, features: Tensor) -> Tensor:
        """[B, C, S, S] to [B, width, angles, offsets]."""
        tokens = functional.layer_norm(features.permute(0, 2, 3, 1), features.shape[1:2])
        of_columns = _column_similarity(tokens.transpose(1, 2))
        of_rows = _column_similarity(tokens)
        similarity = torch.stack([of_columns, of_rows], 1)
        pairs = self.pairs.expand(len(features), -1, -1, -1)
        matches = functional.grid_sample(similarity.float(), pairs, align_corners=False)
        embedded = self.embed(matches.flatten(1, 2)).unflatten(1, (2, -1))
        return self.rows @ embedded.transpose(1, 2)
