"""Section 5.3: reduce a photo to a few flat polygons (Eq. 11 to 13)."""

from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from semline.core.arrays import Array
from semline.detection.detector import Detector
from semline.geometry.lines import crosses_frame
from semline.geometry.overlap import suppress
from semline.geometry.partition import Arrangement
from semline.photos.reading import Picture, Source, read_picture
from semline.simplification.colour_words import WORDS, WORDS_FILE, colour_words
from semline.simplification.objects import ObjectFinder
from semline.simplification.simplified import MAX_LINES, Simplified, paint_cells, quantise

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
        membership = np.eye(regions.max() + 1)[regions]
        region_histograms = membership.T @ histograms
        one, other = region_histograms[regions[cells.T]]  # on the two sides of each segment
        context = _chi_squared(one, one + other) + _chi_squared(other, one + other)
        size = (one + other).sum(-1) / histograms.sum()
        scores = np.where(kept, semantic + context + size, np.inf)
        if scores.min() > KEEP_ABOVE:
            return regions
        kept[scores.argmin()] = False


def _without_unused_lines(full: Arrangement, regions: Array) -> tuple[Arrangement, Array]:
    """The lines that still border a region, and the new cell of each old one."""
    borders = compress(full.segments, full.borders(regions))
    used = sorted({segment.line for segment in borders})
    reduced = Arrangement(full.lines[used])
    index = {cell.sides: i for i, cell in enumerate(reduced.cells)}
    return reduced, np.array([index[tuple(cell.sides[i] for i in used)] for cell in full.cells])


def _mean_colours(pixels: Array, region_map: Array, count: int) -> Array:
    """[count, 3] bytes. A region that is too thin to hold a pixel takes the picture's mean."""
    pixels, region_map = pixels.reshape(-1, 3), region_map.ravel()
    areas = np.bincount(region_map, minlength=count)[:, None]
    sums = np.column_stack([np.bincount(region_map, channel, count) for channel in pixels.T])
    colours = np.where(areas > 0, sums / np.maximum(areas, 1), pixels.mean(0))
    return colours.round().astype(np.uint8)


def simplify_along(
    picture: Picture, lines: Array, scores: Array, words: Path = WORDS_FILE
) -> Simplified:
    """Simplify along unit-square lines that end on the frame, with scores like SLNet's softmax."""
    lines = quantise(lines[:MAX_LINES])
    usable = [i for i in suppress(lines, _SAME_LINE) if crosses_frame(lines[i])]
    full = Arrangement(lines[usable])
    count = len(full.cells)
    height, width = picture.pixels.shape[:2]
    cell_map = paint_cells(full, np.arange(count), width, height).astype(int)
    bins = cell_map * WORDS + colour_words(picture.pixels, words)
    histograms = np.bincount(bins.ravel(), minlength=count * WORDS).reshape(count, WORDS)
    merged = _merge_cells(full, scores[usable], histograms)

    # Lines that lost all their segments are not worth their bytes.
    reduced, new_cells = _without_unused_lines(full, merged)
    labels = np.zeros(len(reduced.cells), int)
    labels[new_cells] = merged
    regions = reduced.regions(reduced.borders(labels))  # numbered as a decoder will number them
    colours = _mean_colours(picture.pixels, regions[new_cells][cell_map], regions.max() + 1)
    return Simplified(picture.width, picture.height, reduced, regions, colours)


def simplify(
    image: Source,
    detector: Detector | None = None,
    objects: ObjectFinder | None = None,
    *,
    words: Path = WORDS_FILE,
) -> Simplified:
    """A photo as flat polygons. With an `ObjectFinder`, the objects that it finds are kept.

    words: what `fit_colour_words` wrote, in place of the shipped colour words.
    """
    detector = detector or Detector()
    picture = read_picture(image, detector.image_size, square=True)
    record = detector.detect(picture.pixels).to_record()
    # The threshold of 0.715 assumes that a line is accepted from 0.5 on, as SLNet's are.
    threshold = detector.model.header.decoding.threshold
    scores = np.interp(record.weights, [0, threshold, 1], [0, 0.5, 1])
    simplified = simplify_along(picture, record.unit_lines, scores, words)
    return replace(simplified, objects=objects.find(image)) if objects else simplified
