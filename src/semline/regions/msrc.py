"""MSRC v2 (Microsoft Research Cambridge), with the outlines of Malisiewicz and Efros."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from semline.core.arrays import Array
from semline.core.errors import SemlineError
from semline.datasets.segmentations import Segmented
from semline.datasets.splits import hold_out
from semline.photos.listing import images_in
from semline.photos.reading import opened


@dataclass(frozen=True)
class Class:
    name: str
    is_stuff: bool
    senses: tuple[str, ...]  # its WordNet sense, and plain equivalents (model-labelled)


# In the order of their numbers, from 1.
CLASSES = (
    Class("building", True, ("building.n.01",)),
    Class("grass", True, ("grass.n.01", "field.n.01")),
    Class("tree", True, ("tree.n.01",)),
    Class("cow", False, ("cattle.n.01",)),
    Class("horse", False, ("horse.n.01",)),
    Class("sheep", False, ("sheep.n.01",)),
    Class("sky", True, ("sky.n.01",)),
    Class("mountain", True, ("mountain.n.01",)),
    Class("aeroplane", False, ("airplane.n.01",)),
    Class("water", True, ("body_of_water.n.01",)),
    Class("face", False, ("face.n.01", "person.n.01")),
    Class("car", False, ("car.n.01",)),
    Class("bicycle", False, ("bicycle.n.01",)),
    Class("flower", False, ("flower.n.01",)),
    Class("sign", False, ("signboard.n.01",)),
    Class("bird", False, ("bird.n.01",)),
    Class("book", False, ("book.n.02",)),
    Class("chair", False, ("chair.n.01", "bench.n.01")),
    Class("road", True, ("road.n.01", "pavement.n.01", "sidewalk.n.01")),
    Class("cat", False, ("cat.n.01",)),
    Class("dog", False, ("dog.n.01",)),
    Class("body", False, ("person.n.01",)),
    Class("boat", False, ("boat.n.01", "ship.n.01")),
)


def read_msrc(root: Path) -> dict[str, list[Segmented]]:
    """A seeded half is `val`, the other half `test`, and `all` is both."""
    if not ((root / "images").is_dir() and (root / "labels").is_dir()):
        raise SemlineError(f"{root}: not MSRC; expected the folders images and labels")
    images = sorted(images_in(root / "images"))
    if not (items := [Segmented(path, root / "labels" / f"{path.stem}.png") for path in images]):
        raise SemlineError(f"{root / 'images'}: no photos found")
    test, validation = hold_out(items, 0.5, 0)
    return {"val": validation, "test": test, "all": items}


def read_numbers(path: Path) -> Array:
    """[H, W] the numbers in a grey or palette PNG."""
    with opened(path) as image:
        numbers = np.asarray(image)
    if numbers.ndim != 2:
        raise SemlineError(f"{path}: has colours, where a number for each pixel is expected")
    return numbers
