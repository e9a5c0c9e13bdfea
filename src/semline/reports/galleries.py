"""Test images with their true and predicted lines."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps

from semline.datasets.layouts import complete_splits
from semline.datasets.records import Record, read_records
from semline.metrics.evaluation import Pairs
from semline.metrics.lines import hiou
from semline.metrics.pairing import pair_records
from semline.photos.drawing import TRUTH, data_uri, draw_lines, to_jpeg
from semline.photos.reading import read_picture
from semline.reports.saved_runs import SavedRun

_TILE, COLUMNS = (400, 300), 4


@dataclass(frozen=True)
class ScoredImage:
    root: Path
    prediction: Record
    label: Record
    hiou: float  # from 0 to 100; it judges all of an image's lines at once

    def draw(self) -> Image.Image:
        pixels = read_picture(self.root / self.label.image, 2 * _TILE[0]).pixels
        picture = ImageOps.contain(Image.fromarray(pixels), _TILE)
        draw_lines(picture, self.label.unit_lines, TRUTH, thinnest=7)  # it shows under a match
        return draw_lines(picture, self.prediction.unit_lines, thinnest=3)

    @property
    def uri(self) -> str:
        return data_uri(to_jpeg(self.draw(), 75))


def score_images(root: Path, pairs: Pairs) -> list[ScoredImage]:
    return [ScoredImage(root, p, t, 100 * hiou(p.unit_lines, t.unit_lines)) for p, t in pairs]


def scored_images(run: SavedRun) -> list[ScoredImage]:
    """Its test images with their lines, or none if the data set is not at hand."""
    if (root := run.data_folder) is None:
        return []
    if run.test_labels.is_file():
        labels = read_records(run.test_labels)
    else:
        labels = complete_splits(root, **run.config["split"])["test"]
    labels = [label for label in labels if (root / label.image).is_file()]
    return score_images(root, pair_records(read_records(run.predictions), labels, "skip"))


def best_and_worst(images: list[ScoredImage]) -> tuple[list[ScoredImage], list[ScoredImage]]:
    ranked = sorted(images, key=lambda image: -image.hiou)
    count = min(COLUMNS, (len(ranked) + 1) // 2)
    best, others = ranked[:count], ranked[count:]
    worst = list(reversed(others))[:count]
    return best, worst


def typical(images: list[ScoredImage]) -> list[ScoredImage]:
    """Those around the median."""
    ranked = sorted(images, key=lambda image: -image.hiou)
    start = max(0, len(ranked) - COLUMNS) // 2
    return ranked[start : start + COLUMNS]
