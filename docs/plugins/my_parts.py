"""A pooling and a backbone of your own."""

from torch import Tensor, nn

from semline.network.backbone import Trunk
from semline.network.pooling import Pooling, pool_lines


class AttentionPooling(Pooling):
    """Learnt weighted means of the points along a line, one for each head."""

    def __init__(self, channels: int, points: int, heads: int) -> None:
        super().__init__(channels, points)
        self.attend = nn.Linear(channels, heads)
        self.width = heads * channels

    def forward(self, features: Tensor, lines: Tensor) -> Tensor:
        samples = pool_lines(features, lines, self.points).unflatten(2, (self.points, -1))
        weights = self.attend(samples).softmax(2)
        return (weights.transpose(2, 3) @ samples).flatten(2)


class SmallTrunk(Trunk):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.fine, self.coarse = nn.Conv2d(3, width, 4, 4), nn.Conv2d(width, 2 * width, 3, 2, 1)
        self.channels = [width, 2 * width]

    def forward(self, images: Tensor) -> list[Tensor]:
        fine = self.fine(images).relu()
        return [fine, self.coarse(fine).relu()]
