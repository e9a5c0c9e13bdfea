"""EdgeNet's training views. A sample depends only on the seed, the epoch and its number."""

from functools import cache

import cv2
import numpy as np
from torch.utils.data import Dataset

from semline.core.arrays import Array
from semline.datasets.segmentations import Segmented, outlines
from semline.photos.reading import read_picture
from semline.segmentation.edges import pad_to_stride
from semline.training.config.schema import EdgeNetConfig
from semline.training.loaders import SampleKey, seeded_sample
from semline.training.transforms import Transforms


def _agreement(item: Segmented, spread: float) -> Array:
    """[H, W] bytes: the share of labellers who drew a boundary near each pixel."""
    distances = (
        cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 5).clip(max=10)
        for mask in outlines(item)[0]
    )
    nearness = [np.exp(-((distance / spread) ** 2) / 2) for distance in distances]
    return (255 * np.mean(nearness, 0)).astype(np.uint8)


@cache
def _pixels_and_agreement(item: Segmented, spread: float) -> Array:
    agreement = _agreement(item, spread)
    return np.dstack([read_picture(item.image, max(agreement.shape)).pixels, agreement])


class EdgeSamples(Dataset[tuple[Array, Array]]):
    def __init__(self, config: EdgeNetConfig, items: list[Segmented]) -> None:
        self.config, self.items = config, items
        self.transforms = Transforms(config.transforms)

    def __len__(self) -> int:
        return len(self.items) * self.config.edges.views

    def __getitem__(self, key: SampleKey) -> tuple[Array, Array]:
        index, rng = seeded_sample(self.config.seed, key)
        edges, crop = self.config.edges, self.config.edges.crop
        both = _pixels_and_agreement(self.items[index % len(self.items)], edges.spread)
        zoom = np.exp(rng.uniform(*np.log(edges.zoom)))
        size = np.array([both.shape[1], both.shape[0]])
        centre = size / 2 + (size - 0.7 * crop / zoom).clip(0) * rng.uniform(-0.5, 0.5, 2)
        angle = rng.uniform(-1, 1)
        angle *= edges.upright_degrees if rng.random() < edges.upright_share else 180
        matrix = cv2.getRotationMatrix2D(centre.tolist(), angle, zoom)
        matrix[:, 2] += crop / 2 - centre
        view = cv2.warpAffine(both, matrix, (crop, crop), borderMode=cv2.BORDER_REFLECT)
        view = view[:, :: rng.choice([-1, 1])]  # mirrored or not
        pixels, agreement = np.ascontiguousarray(view[..., :3]), view[..., 3].copy()
        changed = self.transforms(rng, image=pixels, mask=agreement)
        return changed["image"], changed["mask"] / np.float32(255)


class EdgeValidation(Dataset[tuple[int, Array]]):
    def __init__(self, config: EdgeNetConfig, items: list[Segmented]) -> None:
        self.spread, self.items = config.edges.spread, items

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> tuple[int, Array]:
        both = _pixels_and_agreement(self.items[index], self.spread)
        return index, pad_to_stride(both[..., :3])
