"""The 300 CIELab words with which regions are compared: k-means centres of training pixels."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from semline.core.arrays import Array
from semline.core.files import read_json, write_text
from semline.core.model_files import SHIPPED
from semline.datasets.records import read_records
from semline.photos.colour import to_lab
from semline.photos.reading import read_picture

WORDS = 300
WORDS_FILE = SHIPPED / "colour_words.json"
_BITS = 5  # for each of red, green and blue in the look-up table
_SIDE, _PIXELS_AN_IMAGE = 64, 50


@cache
def _nearest_words(path: Path) -> Array:
    levels = (np.indices((2**_BITS,) * 3).reshape(3, -1).T + 0.5) * 2 ** (8 - _BITS)
    words = np.array(read_json(path), np.float32)
    # The nearest word has the largest 2 x.w - w.w, which is one matrix product for all colours.
    closeness = 2 * to_lab(levels) @ words.T - (words**2).sum(1)
    return closeness.argmax(1).reshape((2**_BITS,) * 3)


def colour_words(pixels: Array, words: Path) -> Array:
    """Each RGB pixel's word."""
    coarse = pixels >> (8 - _BITS)
    return _nearest_words(words)[coarse[..., 0], coarse[..., 1], coarse[..., 2]]


def fit_colour_words(data: Path, split: Path, out: Path) -> None:
    """`split` lists the training images in the folder `data`."""
    from scipy.cluster.vq import kmeans2  # slow to import, and `simplify` does without it

    rng, samples = np.random.default_rng(0), []
    for record in read_records(split):
        pixels = read_picture(data / record.image, _SIDE, square=True).pixels
        samples.append(rng.choice(pixels.reshape(-1, 3), _PIXELS_AN_IMAGE))
    colours = to_lab(np.vstack(samples)).astype(float)
    start = rng.choice(np.unique(colours, axis=0), WORDS, replace=False)
    words, _ = kmeans2(colours, start, iter=30, minit="matrix")
    write_text(out, json.dumps(words.round(1).tolist()) + "\n")
