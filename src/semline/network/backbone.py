"""Any timm model, or a trunk of the user's own, as a source of feature maps."""

from collections.abc import Callable
from typing import Any

import timm
import torch
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor, nn

from semline.core.errors import SemlineError
from semline.network.images import to_byte_range
from semline.network.plugins import build_part
from semline.network.pruning import resize_blocks
from semline.network.spec import BackboneSpec


def _create(name: str, image_size: int, **options: Any) -> Any:
    # This also refuses hub and folder prefixes, which a model file must not be able to choose.
    if not timm.is_model(name):
        raise SemlineError(f"backbone: timm has no model named {name!r}")
    defaults = timm.get_pretrained_cfg(name)
    if defaults and defaults.fixed_input_size:
        options["img_size"] = image_size
    return timm.create_model(name, features_only=True, **options)


def _layers_like_vgg(name: str, image_size: int) -> list[int]:
    """The last two maps of stride 16 or less, as conv10 and conv13 are in VGG16."""
    info = _create(name, image_size).feature_info
    fine = [i for i, r in zip(info.out_indices, info.reduction(), strict=True) if r <= 16]
    return fine[-2:] or list(info.out_indices[:2])


def _timm_trunk(spec: BackboneSpec, image_size: int, load_pretrained: bool) -> Any:
    try:
        layers = tuple(spec.layers or _layers_like_vgg(spec.name, image_size))
        trunk = _create(spec.name, image_size, pretrained=load_pretrained, out_indices=layers)
        trunk.feature_info.channels()
    except (IndexError, AssertionError) as error:
        raise SemlineError(f"backbone.layers: {spec.name} has no {spec.layers}") from error
    except (OSError, RuntimeError) as error:
        raise SemlineError(f"backbone {spec.name}: cannot load it: {error}") from error
    if spec.pruned:
        resize_blocks(trunk, spec.pruned)
    for module in trunk.modules():
        if hasattr(module, "fused_attn"):  # on a CPU its backward pass is several times slower
            module.fused_attn = False
    return trunk


class Trunk(nn.Module):
    """The base of a backbone of your own: from [B, 3, H, W] to a list of maps, the finest first."""

    channels: list[int]  # of each map
    mean, std = IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD  # which its input is normalised by


class Backbone(nn.Module):
    mean: Tensor
    std: Tensor
    cache: Callable[[Tensor], list[Tensor]] | None = None  # stands in for the trunk

    def __init__(self, spec: BackboneSpec, image_size: int, load_pretrained: bool) -> None:
        super().__init__()
        if spec.options is None:
            self.trunk = _timm_trunk(spec, image_size, load_pretrained)
            self.channels: list[int] = self.trunk.feature_info.channels()
            statistics = self.trunk.pretrained_cfg
        else:
            self.trunk = build_part(spec.name, Trunk, **spec.options)
            self.channels = self.trunk.channels
            statistics = {"mean": self.trunk.mean, "std": self.trunk.std}
        self.keeps_statistics = spec.pretrained
        for name in ("mean", "std"):
            values = 255 * torch.tensor(statistics[name])
            self.register_buffer(name, values.view(3, 1, 1), persistent=False)
        for name, parameter in self.trunk.named_parameters():
            if any(part in name for part in spec.frozen):
                parameter.requires_grad_(False)

    def train(self, mode: bool = True) -> "Backbone":
        super().train(mode)
        if self.keeps_statistics:  # a step sees too few images to estimate them
            for module in self.modules():
                if isinstance(module, nn.BatchNorm2d):
                    module.eval()
        return self

    def normalise(self, images: Tensor) -> Tensor:
        """[B, H, W, 3] bytes, or floats from 0 to 1, to [B, 3, H, W] as the trunk takes them."""
        return self.normalise_byte_range(to_byte_range(images))

    def normalise_byte_range(self, images: Tensor) -> Tensor:
        """From values of 0 to 255, of any type. The result is channels-last in memory."""
        return (images.permute(0, 3, 1, 2).float() - self.mean) / self.std

    def forward(self, normalised: Tensor) -> list[Tensor]:
        return list((self.cache or self.trunk)(normalised))
