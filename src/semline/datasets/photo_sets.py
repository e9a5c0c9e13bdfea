"""The photos of the data sets that label regions instead of lines."""

from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from semline.core.files import read_text
from semline.photos.listing import images_in


def bsds500(root: Path) -> dict[str, list[Path]]:
    """BSDS500 (Arbelaez, Maire, Fowlkes and Malik, TPAMI 2011), or nothing if `root` is not it."""
    if not (root / "groundTruth").is_dir():
        return {}
    folders = (root / "images" / split for split in ("train", "val", "test"))
    return {folder.name: list(images_in(folder)) for folder in folders if folder.is_dir()}


def siftflow(root: Path) -> dict[str, list[Path]]:
    """SIFT Flow (Liu, Yuen and Torralba), or nothing if `root` is not it."""
    if not (root / "TestSet1.txt").is_file():
        return {}
    test = {PureWindowsPath(entry).name for entry in read_text(root / "TestSet1.txt").split()}
    images = list(images_in(root / "Images"))
    return {
        "train": [path for path in images if path.name not in test],
        "test": [path for path in images if path.name in test],
    }


PHOTO_SETS: dict[str, Callable[[Path], dict[str, list[Path]]]] = {
    "bsds500": bsds500,
    "siftflow": siftflow,
}
