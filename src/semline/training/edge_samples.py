"""EdgeNet's training views. A sample depends only on the seed, the epoch and its number."""

from functools import cache

import albumentations
import cv2
import numpy as np
from torch.utils.data import Dataset

from semline.base.arrays import Array
from semline.boundaries.edges import pad_to_stride
from semline.datasets.segmentations import Segmented, outlines
from semline.images.reading import read_picture
from semline.training.schema import BoundaryConfig

_SPREAD = 1.3  # pixels; labellers agree on a boundary's place only this closely
_ZOOM = (0.6, 1.4)
_UPRIGHT_SHARE = 0.6  # of the views; the others are turned by any angle


def _agreement(item: Segmented) -> Array:
    """[H, W] bytes: the share of labellers who drew a boundary near each pixel."""
    distances = (
        cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 5).clip(max=10)
        for mask in outlines(item)[0]
    )
    return (255 * np.mean([np.exp(-((d / _SPREAD) ** 2) / 2) for d in distances], 0)).astype(
        np.uint8
    )


@cache
def _pixels_and_agreement(item: Segmented) -> Array:
    agreement = _agreement(item)
    return np.dstack([read_picture(item.image, max(agreement.shape)).pixels, agreement])


class EdgeSamples(Dataset[tuple[Array, Array]]):
    def __init__(self, config: BoundaryConfig, items: list[Segmented]) -> None:
        self.config, self.items = config, items
        self.recolour = albumentations.Compose(
            [albumentations.ColorJitter(0.3, 0.3, 0.4, 0.08, p=0.7), albumentations.ToGray(p=0.1)]
        )

    def __len__(self) -> int:
        return len(self.items) * self.config.edges.views

    def __getitem__(self, key: tuple[int, int]) -> tuple[Array, Array]:
        rng, crop = np.random.default_rng([self.config.seed, *key]), self.config.edges.crop
        both = _pixels_and_agreement(self.items[key[1] % len(self.items)])
        zoom, size = np.exp(rng.uniform(*np.log(_ZOOM))), np.array(both.shape[1::-1])
        centre = size / 2 + (size - 0.7 * crop / zoom).clip(0) * rng.uniform(-0.5, 0.5, 2)
        angle = rng.uniform(-1, 1) * (10 if rng.random() < _UPRIGHT_SHARE else 180)
        matrix = cv2.getRotationMatrix2D(centre.tolist(), angle, zoom)
        matrix[:, 2] += crop / 2 - centre
        view = cv2.warpAffine(both, matrix, (crop, crop), borderMode=cv2.BORDER_REFLECT)
        view = view[:, :: rng.choice([-1, 1])]
        self.recolour.set_random_seed(int(rng.integers(2**31)))
        pixels = self.recolour(image=np.ascontiguousarray(view[..., :3]))["image"]
        return pixels, view[..., 3] / np.float32(255)


class EdgeValidation(Dataset[tuple[int, Array]]):
    def __init__(self, items: list[Segmented]) -> None:
        self.items = items

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> tuple[int, Array]:
        return index, pad_to_stride(_pixels_and_agreement(self.items[index])[..., :3])
