"""Quantise the vision tower until it fits in the package, and export it."""

from pathlib import Path

from semline.core.files import write_bytes
from semline.datasets.segmentations import read_segmented
from semline.photos.reading import read_picture
from semline.regions.embedding import pack_graph, to_patches
from semline.regions.fitting.siglip import export_embedder, load_embedder

_SIDE = 640


def export(tower: str, step: float, data: Path, photos: int, patches: int, out: Path) -> None:
    """It is calibrated on the first training `photos` of `data`, of that many `patches` each."""
    items = read_segmented(data)["train"][:photos]
    samples = (to_patches(read_picture(item.image, _SIDE).pixels, patches) for item in items)
    write_bytes(out, pack_graph(export_embedder(load_embedder(tower), samples, step)))
