"""Count a data set's labels, find what is wrong with them, and draw them."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from semline.core.errors import SemlineError
from semline.core.files import write_bytes
from semline.core.parallel import default_threads
from semline.datasets.layouts import check_record, read_splits
from semline.geometry.lines import crosses_frame
from semline.outputs.batch import Row, write_each
from semline.photos.drawing import draw_lines, to_jpeg
from semline.photos.listing import Photo
from semline.photos.reading import read_picture

_DRAWN_SIDE = 1000


def check_data(
    data: str | os.PathLike[str], draw: str | os.PathLike[str] | None = None
) -> tuple[dict[str, Any], list[SemlineError]]:
    """Counts for each split, and what is wrong with single images. Can draw the labels too."""
    root = Path(data)
    splits = read_splits(root)
    records = [record for split in splits.values() for record in split]
    photos = [Photo(str(root / r.image), r.image.replace("../", "").lstrip("/")) for r in records]

    def look_at(index: int, stem: str) -> Row:
        record = records[index]
        check_record(root, record)
        if stem:
            picture = Image.fromarray(read_picture(root / record.image, _DRAWN_SIDE).pixels)
            lines = np.roll(record.unit_lines, -(record.primary or 0), axis=0)
            write_bytes(Path(f"{stem}.jpg"), to_jpeg(draw_lines(picture, lines)))
        return {}

    out = Path(draw) if draw else None
    outcomes = write_each(photos, out, "labels", [".jpg"], look_at, default_threads())
    counts = {
        name: {
            "images": len(split),
            "lines": sum(len(record.lines) for record in split),
            "images_without_lines": sum(not len(record.lines) for record in split),
            "lines_outside_the_frame": sum(
                int((~crosses_frame(r.unit_lines)).sum()) for r in split
            ),
        }
        for name, split in splits.items()
    }
    return counts, [outcome for outcome in outcomes if isinstance(outcome, SemlineError)]
