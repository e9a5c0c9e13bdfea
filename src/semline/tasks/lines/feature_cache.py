"""Keep a frozen backbone's maps on disk, so that a view that comes again costs only the head."""

import hashlib
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from semline.base.files import write_bytes


def _digest(*tensors: Tensor) -> str:
    digest = hashlib.sha256()
    for tensor in tensors:
        digest.update(tensor.cpu().contiguous().numpy().tobytes())
    return digest.hexdigest()[:32]


class FeatureCache:
    """Files are named after the weights and the pixels, so seeds and folds can share a folder."""

    def __init__(self, trunk: nn.Module, folder: Path) -> None:
        self.trunk, self.folder = trunk, folder
        # What it makes of one image stands for its weights, and for the layers that it returns.
        self.name = ""

    def _compute(self, image: Tensor) -> list[Tensor]:
        with torch.no_grad(), torch.autocast(image.device.type, enabled=False):
            return [features[0].half() for features in self.trunk.eval()(image[None])]

    def _maps(self, image: Tensor) -> list[Tensor]:
        self.name = self.name or _digest(*self._compute(torch.ones_like(image)))
        path = self.folder / self.name / f"{_digest(image)}.safetensors"
        if not path.exists():
            maps = enumerate(self._compute(image))
            write_bytes(path, save({str(i): m.permute(1, 2, 0).contiguous() for i, m in maps}))
        stored = load_file(path, str(image.device))
        return [stored[str(i)] for i in range(len(stored))]

    def __call__(self, images: Tensor) -> list[Tensor]:
        layers = zip(*map(self._maps, images), strict=True)
        return [torch.stack(maps).float().permute(0, 3, 1, 2) for maps in layers]
