"""The 300 CIELab words with which regions are compared."""

from functools import cache
from pathlib import Path

import numpy as np

from semline.core.arrays import Array
from semline.core.files import read_json
from semline.core.model_files import SHIPPED
from semline.photos.colour import to_lab

WORDS = 300
WORDS_FILE: Path = SHIPPED / "colour_words.json"
_BITS = 5  # for each of red, green and blue in the look-up table


@cache
def _nearest_words() -> Array:
    levels = (np.indices((2**_BITS,) * 3).reshape(3, -1).T + 0.5) * 2 ** (8 - _BITS)
    words = np.array(read_json(WORDS_FILE), np.float32)
    # The nearest word has the largest 2 x.w - w.w, which is one matrix product for all colours.
    closeness = 2 * to_lab(levels) @ words.T - (words**2).sum(1)
    return closeness.argmax(1).reshape((2**_BITS,) * 3)


def colour_words(pixels: Array) -> Array:
    """Each RGB pixel's word."""
    coarse = pixels >> (8 - _BITS)
    return _nearest_words()[coarse[..., 0], coarse[..., 1], coarse[..., 2]]
