"""Explained boundaries as one page, which needs no other file."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PIL import Image

from semline.boundaries.evidence import STRONG
from semline.boundaries.explanation import Explained
from semline.boundaries.reasons import METHOD_NOTES
from semline.core.arrays import Array
from semline.core.pages import render
from semline.photos.drawing import data_uri, to_jpeg, to_png
from semline.segmentation.outlines import innermost_point, svg_path


def _shapes(boundary: Explained, regions: Array) -> dict[str, Any]:
    line = np.zeros(regions.shape, bool)
    line.flat[boundary.line] = True
    sides = [side[regions] for side in boundary.sides]
    return {
        "line": svg_path(line),
        "length": len(boundary.line),
        "sides": [svg_path(side) for side in sides],
        "labels": [innermost_point(side) for side in sides],
    }


def explanation_page(
    title: str,
    pixels: Array,
    strength: Array,
    regions: Array,
    boundaries: list[Explained],
    method: str,
    word: Callable[[str], str],
    has_own_names: bool,
) -> str:
    return render(
        "boundaries.html",
        name=title,
        height=pixels.shape[0],
        width=pixels.shape[1],
        photo=data_uri(to_jpeg(Image.fromarray(pixels))),
        map=data_uri(to_png(strength), "png"),
        boundaries=boundaries,
        shapes=[_shapes(one, regions) | {"number": n} for n, one in enumerate(boundaries)],
        method=method,
        note=METHOD_NOTES[method],
        strong=STRONG[method],
        word=word,
        has_own_names=has_own_names,
    )
