"""WordNet senses for the segments that people drew on BSDS500's training images."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from semline.core.files import write_text
from semline.datasets.segmentations import Segmented, read_segmented, typical_segments
from semline.datasets.spreadsheet import read_sheet
from semline.photos.reading import read_picture
from semline.regions.namer import Namer


def label(
    data: Path, smallest: float, edges: Path, embedder: Path, vocabulary: Path, out: Path
) -> None:
    """Name each typical segment whose share of its image is at least `smallest`."""
    namer = Namer(edges.read_bytes(), embedder, vocabulary)
    rows = ["BSDS500's segments as WordNet senses (model-labelled)", "image,segment,area,sense"]
    for item in tqdm(read_segmented(data)["train"], "Labelling", disable=None):
        segments = typical_segments(item)
        maps = namer.encode(read_picture(item.image, max(segments.shape)).pixels)
        areas = np.bincount(segments.ravel()) / segments.size
        rows += [
            f"{item.image.stem},{segment},{areas[segment]:.4f},{name.concept}"
            for segment, name in enumerate(namer.names(maps, segments))
            if name.concept and areas[segment] >= smallest
        ]
    write_text(out, "\n".join(rows) + "\n")


def with_senses(items: list[Segmented], path: Path) -> list[Segmented]:
    """The images, with the senses that `label` wrote to `path` as the names of their segments."""
    senses: dict[str, dict[int, str]] = {}
    for row in read_sheet(path, ("image", "segment", "sense"), dict):
        senses.setdefault(row["image"], {})[int(row["segment"])] = row["sense"]
    return [replace(item, segment_names=senses.get(item.image.stem, {})) for item in items]
