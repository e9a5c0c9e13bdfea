"""Look over a data set, and hand predictions to LabelMe for correcting."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from semline.core.errors import SemlineError, attempt
from semline.core.files import write_bytes
from semline.core.parallel import default_threads, ordered_map
from semline.datasets import labelme
from semline.datasets.layouts import check_record, read_splits
from semline.datasets.records import Record, read_records
from semline.geometry.lines import crosses_frame
from semline.outputs.batch import Row, write_each
from semline.outputs.folder import OutputFolder
from semline.outputs.sources import Known, digest_of, identify
from semline.photos.drawing import draw_lines, to_jpeg
from semline.photos.listing import Photo
from semline.photos.reading import opened, read_picture

_DRAWN_SIDE = 1000


def check_data(
    data: str | os.PathLike[str], draw: str | os.PathLike[str] | None = None
) -> tuple[dict[str, Any], list[SemlineError]]:
    """Counts for each split, and what is wrong with single images. Can draw the labels too."""
    root = Path(data)
    splits = read_splits(root)
    records = [record for split in splits.values() for record in split]
    photos = [Photo(str(root / r.image), r.image.replace("../", "").lstrip("/")) for r in records]

    def look_at(index: int, stem: str = "") -> Row:
        record = records[index]
        check_record(root, record)
        if stem:
            picture = Image.fromarray(read_picture(root / record.image, _DRAWN_SIDE).pixels)
            lines = np.roll(record.unit_lines, -(record.primary or 0), axis=0)
            write_bytes(Path(f"{stem}.jpg"), to_jpeg(draw_lines(picture, lines)))
        return {}

    outcomes = (
        write_each(photos, Path(draw), "labels", [".jpg"], look_at, default_threads())
        if draw
        else ordered_map(attempt(look_at), range(len(records)), default_threads())
    )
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


def _copy_for_labelme(source: Known, copy: Path, out: Path) -> str:
    """Returns the copy's suffix. LabelMe opens neither HEIC nor AVIF, so those become JPEGs."""
    photo = Path(source.photo.path)
    with opened(photo) as image:
        is_known, side = image.format not in ("HEIF", "AVIF"), max(image.size)
    # Release 0.2.0 copied those too, and a set must not have a photo twice.
    if is_known or ((out / photo.name).is_file() and digest_of(out / photo.name) == source.digest):
        shutil.copyfile(photo, copy)
        return photo.suffix
    copy.write_bytes(to_jpeg(Image.fromarray(read_picture(photo, side).pixels), quality=95))
    return ".jpg"


def export_labelme(
    predictions: str | os.PathLike[str], out: str | os.PathLike[str]
) -> Iterator[dict[str, Any] | SemlineError]:
    """Copy each predicted photo to `out` with a LabelMe file, which makes `out` a data set.

    A label file that is already there may hold corrections, and stays as it is.
    """
    records, beside = read_records(Path(predictions)), Path(predictions).parent
    paths = [Path(r.image) if os.path.lexists(r.image) else beside / r.image for r in records]
    photos = [Photo(str(path), path.name) for path in paths]

    def export(job: tuple[Record, Known | SemlineError]) -> Row:
        record, source = job
        if isinstance(source, SemlineError):
            raise source
        if entry := folder.entry(source):
            stem, suffix = folder.path / entry["stem"], entry["suffixes"][0]
        else:
            check_record(Path(), replace(record, image=source.photo.path))
            suffix = _copy_for_labelme(source, scratch := folder.scratch(), folder.path)
        with folder.ledger.locked():  # no other run may take the labels' name meanwhile
            if not entry:
                stem = folder.publish(source, {suffix: scratch}, beside=[".json"])
            labels = Path(f"{stem}.json")
            if is_new := not os.path.lexists(labels):
                labelme.write(labels, record, Path(f"{stem}{suffix}"))
        return {"image": record.image, "output": str(labels), "written": is_new}

    def export_all() -> Iterator[Row | SemlineError]:
        with folder:
            jobs = zip(records, identify(folder.ledger, photos), strict=True)
            yield from map(attempt(export), jobs)

    folder = OutputFolder(Path(out), "labelme", photos)
    return export_all()
