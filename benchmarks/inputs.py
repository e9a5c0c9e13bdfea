"""The benchmarks' inputs: generated photos, and parts of the real data sets in `data/`."""

import itertools
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.datasets import load_sample_image

from semline.datasets.layouts import read_split
from semline.datasets.records import write_records
from semline.datasets.segmentations import read_segmented

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "data"


def grainy_photo(size, seed):
    """A real scene at any size, with sensor noise so that its JPEG costs what a camera's does."""
    rng = np.random.default_rng(seed)
    left, top = rng.integers(0, 60, 2)
    scene = Image.fromarray(load_sample_image("china.jpg")).resize(
        size, box=(left, top, left + 550, top + 366)
    )
    return Image.fromarray(
        np.asarray(scene).clip(8, 247) - 8 + rng.integers(0, 17, (*size[::-1], 1), np.uint8)
    )


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target.resolve())


def folder_of(root, photos, count):
    folder = root / f"{photos[0].stem}-{count}"
    for number, photo in zip(range(count), itertools.cycle(photos)):
        link(folder / f"{number}{photo.suffix}", photo)
    return folder


def require_data():
    if missing := [n for n in ("sel", "bsds500", "siftflow", "wordnet") if not (DATA / n).is_dir()]:
        sys.exit(f"data/ lacks {', '.join(missing)}; run `make data` first")


def line_set(folder, count):
    """The first images of SEL, as a data set with labels.jsonl."""
    records = read_split(DATA / "sel", "train")[:count]
    for number, record in enumerate(records):
        link(folder / f"{number}.jpg", DATA / "sel" / record.image)
    write_records(
        folder / "labels.jsonl", [replace(r, image=f"{n}.jpg") for n, r in enumerate(records)]
    )


def region_set(folder, name, train, test):
    """The first images of each split of BSDS500 or SIFT Flow, in its own layout."""
    splits = read_segmented(DATA / name)
    for item in splits["train"][:train] + splits["test"][:test]:
        for path in (item.image, item.labels):
            link(folder / path.relative_to(DATA / name), path)
    if name == "siftflow":
        link(folder / "TestSet1.txt", DATA / name / "TestSet1.txt")
