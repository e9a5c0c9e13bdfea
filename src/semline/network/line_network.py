"""What SLNet, GridNet, the Deep Hough Transform and a line network of your own have in common."""

from torch import Tensor, nn

from semline.network.backbone import Backbone
from semline.network.spec import NetworkSpec


class LineNetwork(nn.Module):
    """A subclass's `forward` gives its loss what that needs, and `propose` gives the lines.

    Its own arguments, from `model` in the config, follow these two.
    """

    def __init__(self, spec: NetworkSpec, load_pretrained: bool) -> None:
        super().__init__()
        self.spec = spec
        self.backbone = Backbone(spec.backbone, spec.head.image_size, load_pretrained)

    def propose(self, images: Tensor) -> dict[str, Tensor]:
        """[B, S, S, 3] bytes to `lines` [B, N, 4] in the unit square, and their `scores` [B, N]."""
        raise NotImplementedError
