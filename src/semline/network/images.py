"""The batches of images that our networks take: [B, H, W, 3] bytes, or floats from 0 to 1."""

from torch import Tensor
from torch.nn import functional

from semline.core.errors import SemlineError

_OVERSHOOT = 0.5  # resizing and added noise may leave the range a little; normalising, by more


def to_byte_range(images: Tensor) -> Tensor:
    """The images with values from 0 to 255. Bytes stay as they are."""
    if images.ndim != 4 or images.shape[3] != 3:
        raise SemlineError(
            f"this network takes images of the shape [B, H, W, 3], not {list(images.shape)}; "
            "semline.load_network gives one that takes [B, 3, H, W]"
        )
    if not images.is_floating_point():
        return images
    if not ((images > -_OVERSHOOT) & (images < 1 + _OVERSHOOT)).all():
        darkest, brightest = images.detach().aminmax()
        raise SemlineError(
            f"the images run from {darkest:.3g} to {brightest:.3g}; "
            "pass uint8, or floats from 0 to 1 that are not normalised"
        )
    return images.float() * 255


def resized(images: Tensor, side: int) -> Tensor:
    """Stretched to a square as `read_picture` does it, but with gradients."""
    if images.shape[1:3] == (side, side):
        return images
    planes = images.permute(0, 3, 1, 2).float()
    return functional.interpolate(planes, side, mode="bilinear", antialias=True).permute(0, 2, 3, 1)
