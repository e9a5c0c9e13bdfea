"""Keep what a backbone's frozen layers make on disk, so that a view that comes again costs less."""

import hashlib
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from timm.models import FeatureListNet
from torch import Tensor, nn

from semline.core.files import write_bytes

Maps = Callable[[Tensor], list[Tensor]]


def _digest(*tensors: Tensor) -> str:
    digest = hashlib.sha256()
    for tensor in tensors:
        digest.update(tensor.cpu().contiguous().view(torch.uint8).numpy().tobytes())
    return digest.hexdigest()[:32]


class FeatureCache:
    """Files are named after the weights and the pixels, so seeds and folds can share a folder."""

    def __init__(self, layers: Maps, folder: Path) -> None:
        self.layers, self.folder = layers, folder
        # What they make of one image stands for their weights and their precision.
        self.name = ""

    @torch.no_grad()
    def _compute(self, image: Tensor) -> list[Tensor]:
        return [features[0].permute(1, 2, 0).contiguous() for features in self.layers(image)]

    def _maps(self, image: Tensor) -> list[Tensor]:
        self.name = self.name or _digest(*self._compute(torch.ones_like(image)))
        path = self.folder / self.name / f"{_digest(image)}.safetensors"
        if not path.exists():
            write_bytes(path, save({str(i): maps for i, maps in enumerate(self._compute(image))}))
        stored = load_file(path, str(image.device))
        return [stored[str(i)] for i in range(len(stored))]

    def __call__(self, images: Tensor) -> list[Tensor]:
        layers = zip(*map(self._maps, images.split(1)), strict=True)
        with torch.autocast(images.device.type, enabled=False):  # under bf16 it refuses halves
            return [torch.stack(maps).permute(0, 3, 1, 2) for maps in layers]


def _is_frozen(module: nn.Module) -> bool:
    return not any(parameter.requires_grad for parameter in module.parameters())


def cached_trunk(trunk: nn.Module, folder: Path) -> Maps | None:
    """Stands in for a wholly frozen trunk, and keeps its maps in half precision."""
    if not _is_frozen(trunk):
        return None
    cache = FeatureCache(lambda image: [maps.half() for maps in trunk.eval()(image)], folder)
    return lambda images: [maps.float() for maps in cache(images)]


def cached_stem(trunk: nn.Module, folder: Path) -> Maps | None:
    """Stands in for a chain of layers whose first ones are frozen, and gives the same maps."""
    if not isinstance(trunk, FeatureListNet):
        return None
    names = list(trunk.keys())
    hidden = takewhile(lambda name: name not in trunk.return_layers, names)
    stem = nn.Sequential(*takewhile(_is_frozen, (trunk[name] for name in hidden)))
    if not any(True for _ in stem.parameters()):
        return None
    cache = FeatureCache(lambda image: [stem(image)], folder)

    def maps_of(images: Tensor) -> list[Tensor]:
        features, maps = cache(images)[0], []
        for name in names[len(stem) :]:
            features = trunk[name](features)
            if name in trunk.return_layers:
                maps.append(features)
        return maps

    return maps_of
