"""Section 5.3: reduce a photo to a few flat polygons (Eq. 11 to 13)."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from semline.core.arrays import Array
from semline.detection.detector import Detector
from semline.geometry.lines import crosses_frame
from semline.geometry.overlap import suppress
from semline.geometry.partition import Arrangement
from semline.photos.reading import Picture, Source, read_picture
from semline.simplification.colour_words import WORDS, colour_words
from semline.simplification.simplified import MAX_LINES, Simplified, paint_cells, quantise

if TYPE_CHECKING:
    from semline.simplification.objects import ObjectFinder

KEEP_ABOVE = 0.715
_SAME_LINE = 0.999  # mIoU


def _chi_squared(first: Array, second: Array) -> Array:
    """Half the sum of (a - b)^2 / (a + b) over histograms scaled to sum to 1: from 0 to 1."""
    a, b = (counts / np.maximum(counts.sum(-1, keepdims=True), 1) for counts in (first, second))
    return ((a - b) ** 2 / np.maximum(a + b, 1e-12)).sum(-1) / 2


def _merge_cells(arrangement: Arrangement, line_scores: Array, histograms: Array) -> Array:
    """Remove the weakest segment until every one left scores above the threshold."""
    kept = np.ones(len(arrangement.segments), bool)
    cells = np.array([segment.cells for segment in arrangement.segments])
    semantic = line_scores[[segment.line for segment in arrangement.segments]]
    while True:
        regions = arrangement.regions(kept)
        kept = arrangement.borders(regions)
        if not kept.any():
            return regions
        words = np.eye(regions.max() + 1)[regions].T @ histograms
        one, other = words[regions[cells.T]]
        context = _chi_squared(one, one + other) + _chi_squared(other, one + other)
        size = (one + other).sum(-1) / histograms.sum()
        scores = np.where(kept, semantic + context + size, np.inf)
        if scores.min() > KEEP_ABOVE:
            return regions
        kept[scores.argmin()] = False


def simplify_along(picture: Picture, lines: Array, scores: Array) -> Simplified:
    """Simplify along unit-square lines that end on the frame, with scores like SLNet's softmax."""
    lines = quantise(lines[:MAX_LINES])
    usable = [i for i in suppress(lines, _SAME_LINE) if crosses_frame(lines[i])]
    full, (height, width) = Arrangement(lines[usable]), picture.pixels.shape[:2]
    count = len(full.cells)
    cell_map = paint_cells(full, np.arange(count), width, height).astype(int)
    words = np.bincount(
        (cell_map * WORDS + colour_words(picture.pixels)).ravel(), minlength=count * WORDS
    )
    merged = _merge_cells(full, scores[:MAX_LINES][usable], words.reshape(count, WORDS))

    # Lines that lost all their segments are not worth their bytes.
    used = sorted(
        {s.line for s, kept in zip(full.segments, full.borders(merged), strict=True) if kept}
    )
    final = Arrangement(full.lines[used])
    index = {cell.sides: i for i, cell in enumerate(final.cells)}
    final_cells = np.array([index[tuple(cell.sides[i] for i in used)] for cell in full.cells])
    labels = np.zeros(len(final.cells), int)
    labels[final_cells] = merged
    regions = final.regions(final.borders(labels))

    region_map, pixels = regions[final_cells][cell_map].ravel(), picture.pixels.reshape(-1, 3)
    totals = [np.bincount(region_map, values, regions.max() + 1) for values in (*pixels.T, None)]
    sums, areas = np.array(totals[:3]).T, totals[3][:, None]
    colours = np.where(areas > 0, sums / np.maximum(areas, 1), pixels.mean(0))
    return Simplified(
        picture.width, picture.height, final, regions, colours.round().astype(np.uint8)
    )


def simplify(
    image: Source, detector: Detector | None = None, objects: "ObjectFinder | None" = None
) -> Simplified:
    """A photo as flat polygons. With an `ObjectFinder`, the objects that it finds are kept."""
    detector = detector or Detector()
    picture = read_picture(image, detector.image_size, square=True)
    record = detector.detect(picture.pixels).to_record()
    assert record.scores is not None
    # The threshold of 0.715 assumes that a line is accepted from 0.5 on, as SLNet's are.
    scores = np.interp(record.scores, [0, detector.model.header.decoding.threshold, 1], [0, 0.5, 1])
    simplified = simplify_along(picture, record.unit_lines, scores)
    return replace(simplified, objects=objects.find(image)) if objects else simplified
