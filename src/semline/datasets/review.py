"""Look over a data set, and hand predictions to LabelMe for correcting."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from semline.base.errors import SemlineError, attempt
from semline.base.files import replacing, write_bytes
from semline.base.parallel import default_threads, ordered_map
from semline.datasets import labelme
from semline.datasets.layouts import check_record, read_splits
from semline.datasets.records import Record, read_records
from semline.geometry.lines import crosses_frame
from semline.images.drawing import draw_lines, to_jpeg
from semline.images.listing import Photo
from semline.images.outputs import assign_outputs
from semline.images.reading import read_picture

_DRAWN_SIDE = 1000


def check_data(
    data: str | os.PathLike[str], draw: str | os.PathLike[str] | None = None
) -> tuple[dict[str, Any], list[SemlineError]]:
    """Counts for each split, and what is wrong with single images. Can draw the labels too."""
    root = Path(data)
    splits = read_splits(root)
    records = [record for split in splits.values() for record in split]
    photos = [Photo(str(root / r.image), r.image.replace("../", "").lstrip("/")) for r in records]
    stems = (
        assign_outputs(Path(draw), photos, "labels", lambda _: [".jpg"])
        if draw
        else [""] * len(photos)
    )

    def look_at(job: tuple[Record, str]) -> None:
        record, stem = job
        check_record(root, record)
        if stem:
            picture = Image.fromarray(read_picture(root / record.image, _DRAWN_SIDE).pixels)
            lines = np.roll(record.unit_lines, -(record.primary or 0), axis=0)
            write_bytes(Path(f"{stem}.jpg"), to_jpeg(draw_lines(picture, lines)))

    outcomes = ordered_map(attempt(look_at), zip(records, stems, strict=True), default_threads())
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
    return counts, [outcome for outcome in outcomes if outcome]


def export_labelme(
    predictions: str | os.PathLike[str], out: str | os.PathLike[str]
) -> Iterator[dict[str, Any] | SemlineError]:
    """Copy each predicted photo to `out` with a LabelMe file, which makes `out` a data set.

    A label file that is already there may hold corrections, and stays as it is.
    """
    records, beside = read_records(Path(predictions)), Path(predictions).parent
    paths = [Path(r.image) if Path(r.image).is_file() else beside / r.image for r in records]
    photos = [Photo(str(path), path.name) for path in paths]
    stems = assign_outputs(Path(out), photos, "labelme", lambda p: [Path(p.path).suffix, ".json"])

    def export(job: tuple[Record, Path, str]) -> dict[str, Any]:
        record, path, stem = job
        copy, labels = Path(stem + path.suffix), Path(f"{stem}.json")
        if is_new := not labels.exists():
            check_record(Path(), replace(record, image=str(path)))
            with replacing(copy) as scratch:
                shutil.copyfile(path, scratch)
            labelme.write(labels, record, copy)
        return {"image": record.image, "output": str(labels), "written": is_new}

    return map(attempt(export), zip(records, paths, stems, strict=True))
