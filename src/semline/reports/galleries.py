"""Test images with their true and predicted lines."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps

from semline.datasets.records import Record
from semline.metrics.evaluation import Pairs
from semline.metrics.lines import hiou
from semline.photos.drawing import TRUTH, data_uri, draw_lines, to_jpeg
from semline.photos.reading import read_picture

_TILE, _COLUMNS = (400, 300), 4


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


def best_and_worst(images: list[ScoredImage]) -> tuple[list[ScoredImage], list[ScoredImage]]:
    ranked = sorted(images, key=lambda image: -image.hiou)
    count = min(_COLUMNS, (len(ranked) + 1) // 2)
    return ranked[:count], ranked[: count - 1 : -1][:count] if count else []


def contact_sheet(images: list[ScoredImage]) -> bytes | None:
    """A row of the best, a row of middling ones and a row of the worst."""
    if not images:
        return None
    best, worst = best_and_worst(images)
    middle = sorted(images, key=lambda image: image.hiou)[max(0, len(images) - _COLUMNS) // 2 :]
    sheet = Image.new("RGB", (_TILE[0] * _COLUMNS, _TILE[1] * 3), "white")
    for row, shown in enumerate((best, middle[:_COLUMNS], worst)):
        for column, image in enumerate(shown):
            sheet.paste(image.draw(), (column * _TILE[0], row * _TILE[1]))
    return to_jpeg(sheet)
